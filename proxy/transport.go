package proxy

import (
	"context"
	"io"
	"net"
	"net/http"
	"time"
)

const (
	// idleTimeout is below Node's 5 s keep-alive, so that no request is sent
	// on a connection that DSH is about to close.
	idleTimeout = 4 * time.Second
	// idleConnections covers a page load's burst, where Go's default of 2 would redial.
	idleConnections = 64
	dialTimeout     = 5 * time.Second
)

// newTransport sets no Proxy function: HTTP_PROXY in the user's shell must not divert DSH's traffic.
func newTransport() *http.Transport {
	dialer := &net.Dialer{Timeout: dialTimeout}
	return &http.Transport{
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return upstreamConn{conn}, nil
		},
		DisableCompression:  true,
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     idleTimeout,
	}
}

// upstreamConn sends uploads in larger pieces than the transport's 32 KiB.
type upstreamConn struct{ net.Conn }

func (c upstreamConn) ReadFrom(r io.Reader) (int64, error) {
	buffer, _ := copyBuffers.Get().(*copyBuffer)
	defer copyBuffers.Put(buffer)
	// The wrapper hides the socket's ReadFrom, which would bring a buffer of its own.
	return io.CopyBuffer(struct{ io.Writer }{c.Conn}, r, buffer[:])
}
