package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
)

func echoSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil) // refuses an Origin that is not its Host, as DSH does
	if err != nil {
		return
	}
	defer socket.CloseNow()
	socket.SetReadLimit(-1)
	for {
		kind, message, err := socket.Read(r.Context())
		if err != nil || socket.Write(r.Context(), kind, message) != nil {
			return
		}
	}
}

func (e *edge) dial(cookie string) (*websocket.Conn, error) {
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {e.url}, "Cookie": {cookie}}}
	socket, _, err := websocket.Dial(e.t.Context(), e.url+"/api/socket", options) //nolint:bodyclose // Dial owns the body.
	return socket, err
}

func TestSocketOutlastsEveryTimeoutAndCarriesALongHistory(t *testing.T) {
	usual := headerTimeout
	t.Cleanup(func() { headerTimeout = usual })
	headerTimeout = idleTimeout
	socket, err := startEdge(t, echoSocket).dial("")
	must(t, err)
	defer socket.CloseNow()
	socket.SetReadLimit(-1)

	time.Sleep(max(idleTimeout, dialTimeout) + time.Second)
	history := bytes.Repeat([]byte("0123456789"), 5_000_000)
	must(t, socket.Write(t.Context(), websocket.MessageText, history))
	if _, echoed, err := socket.Read(t.Context()); err != nil || !bytes.Equal(echoed, history) {
		t.Errorf("got %d bytes, %v", len(echoed), err)
	}
}

func TestEarlyBytesAndTheEndOfASocketGetThrough(t *testing.T) {
	e := startEdge(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\nhello ")
		_, _ = io.CopyN(conn, buffered, int64(len("early")))
	})
	status, socket := e.raw("GET /api/socket HTTP/1.1\r\nHost: " + e.host + "\r\nConnection: keep-alive, Upgrade\r\nUpgrade: websocket\r\n\r\nearly")
	if got, err := io.ReadAll(socket); status != http.StatusSwitchingProtocols || string(got) != "hello early" || err != nil {
		t.Errorf("got %d, %q, %v", status, got, err)
	}
}

func TestStoppingEndsSocketsAndStreams(t *testing.T) {
	e := startEdge(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/socket" {
			echoSocket(w, r)
			return
		}
		send(w, "text/event-stream", ": connected\n\n")
		flush(w)
		<-r.Context().Done()
	})
	socket, err := e.dial("")
	must(t, err)
	defer socket.CloseNow()
	stream := e.open(http.MethodGet, "/plugins/events", nil)
	defer stream.Body.Close()

	e.stop() // fails the test if it has to wait out the grace period
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), patience)
	defer cancel()
	if _, _, err := socket.Read(ctx); !errors.Is(err, io.EOF) {
		t.Errorf("the socket gave %v", err)
	}
}
