package proxy

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
)

// relayWriter is the ResponseWriter that goproxy gets. It announces a stream
// at once, and closes the socket that goproxy leaves open.
type relayWriter struct {
	http.ResponseWriter
	request context.Context
}

var _ interface {
	http.Flusher
	http.Hijacker
} = relayWriter{}

func (w relayWriter) WriteHeader(status int) {
	header := w.Header()
	suppressDefault(header, "Content-Type")
	w.ResponseWriter.WriteHeader(status)
	// DSH gives no reply a length. JSON is no stream, so its headers can wait for the body.
	if header.Get("Content-Length") == "" && !strings.HasPrefix(header.Get("Content-Type"), "application/json") {
		w.Flush()
	}
}

func (w relayWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

func (w relayWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	socket, buffered, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err == nil {
		// The context ends when the handler returns, and when the server stops.
		context.AfterFunc(w.request, func() { _ = socket.Close() })
	}
	return socket, buffered, err
}

// A copyBuffer moves a megabyte in a few system calls, where io.Copy's own needs 64.
type copyBuffer [256 << 10]byte

var copyBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

// replyBody is the body of DSH's reply, which goproxy hands to io.Copy.
type replyBody struct{ io.ReadCloser }

// WriteTo delivers each piece as it arrives. The last is left to the server,
// which sends it together with the reply's end.
func (b replyBody) WriteTo(w io.Writer) (written int64, err error) {
	buffer, _ := copyBuffers.Get().(*copyBuffer)
	defer copyBuffers.Put(buffer)
	for {
		n, readErr := b.Read(buffer[:])
		n, err = w.Write(buffer[:n])
		written += int64(n)
		if err != nil || errors.Is(readErr, io.EOF) {
			return written, err
		}
		// For an event stream, w is goproxy's own writer, which flushes by itself.
		if flusher, ok := w.(http.Flusher); ok {
			flusher.Flush()
		}
		if readErr != nil {
			// goproxy ignores errors, and would end the reply as if it were complete.
			// The flush has come first: a browser that gets no byte sends its request again.
			panic(http.ErrAbortHandler)
		}
	}
}
