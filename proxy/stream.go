package proxy

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
)

// relayWriter is the ResponseWriter that goproxy gets. It delivers a reply of
// unknown length as it arrives, and closes the socket that goproxy leaves open.
type relayWriter struct {
	http.ResponseWriter
	request   context.Context
	streaming bool
	socket    net.Conn
}

var _ http.Hijacker = (*relayWriter)(nil)

func (w *relayWriter) WriteHeader(status int) {
	suppressDefault(w.Header(), "Content-Type")
	w.ResponseWriter.WriteHeader(status)
	w.streaming = status != http.StatusSwitchingProtocols && w.Header().Get("Content-Length") == ""
	if w.streaming {
		_ = http.NewResponseController(w.ResponseWriter).Flush()
	}
}

func (w *relayWriter) Write(p []byte) (int, error) {
	n, err := w.ResponseWriter.Write(p)
	if err == nil && w.streaming {
		err = http.NewResponseController(w.ResponseWriter).Flush()
	}
	return n, err
}

func (w *relayWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	socket, buffered, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err == nil {
		w.socket = socket
		// Server.Shutdown does not know about hijacked sockets.
		context.AfterFunc(w.request, w.closeSocket)
	}
	return socket, buffered, err
}

func (w *relayWriter) closeSocket() {
	if w.socket != nil {
		_ = w.socket.Close()
	}
}

type copyBuffer [256 << 10]byte

var copyBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

func copyPooled(w io.Writer, r io.Reader) (int64, error) {
	buffer, _ := copyBuffers.Get().(*copyBuffer)
	defer copyBuffers.Put(buffer)
	// The wrapper hides w's ReadFrom, which would bring a buffer of its own.
	return io.CopyBuffer(struct{ io.Writer }{w}, r, buffer[:])
}

// replyBody is the body of DSH's reply, which goproxy hands to io.Copy.
type replyBody struct{ io.ReadCloser }

// WriteTo aborts the handler when DSH breaks off. goproxy ignores the error,
// and would end the reply as if it were complete.
func (b replyBody) WriteTo(w io.Writer) (int64, error) {
	written, err := copyPooled(w, b.ReadCloser)
	if err != nil && !errors.Is(err, http.ErrBodyNotAllowed) {
		panic(http.ErrAbortHandler)
	}
	return written, err
}
