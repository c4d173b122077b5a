package wire

import (
	"context"
	"fmt"
	"strconv"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
)

// muxBacklog is how many frames may wait for a busy reader. DSH drops a socket that stops answering its pings.
const muxBacklog = 1024

// Mux is the WebSocket that carries the Remote protocol's streams. One goroutine uses it.
type Mux struct {
	conn    *websocket.Conn
	stop    context.CancelFunc
	frames  chan []byte
	readErr error             // why frames was closed
	methods map[string]string // of the open streams, by id
	opened  int
}

// Frame is a stream's next item, or the reason why it has no more.
type Frame struct {
	StreamID string
	Item     gjson.Result
	Err      error
}

// DialMux opens the socket. The caller must Close it.
func (c *Client) DialMux(ctx context.Context, cookie string) (*Mux, error) {
	conn, err := c.Dial(ctx, cookie, "/api/remote.mux")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	m := &Mux{conn: conn, stop: stop, frames: make(chan []byte, muxBacklog), methods: map[string]string{}}
	go m.read(ctx)
	return m, nil
}

func (m *Mux) read(ctx context.Context) {
	defer close(m.frames)
	for {
		var data []byte
		if _, data, m.readErr = m.conn.Read(ctx); m.readErr != nil {
			return
		}
		select {
		case m.frames <- data:
		case <-ctx.Done():
		}
	}
}

// Close ends the socket and its streams.
func (m *Mux) Close() {
	m.stop()
	_ = m.conn.CloseNow()
}

// Open starts a stream, named as in "session.follow", and returns its id.
func (m *Mux) Open(ctx context.Context, method string, request Object) (string, error) {
	m.opened++
	id := strconv.Itoa(m.opened)
	endpoint, payload := Remote.Address(method, request)
	m.methods[id] = endpoint
	return id, m.send(ctx, Object{"type": "open", "streamId": id, "endpoint": endpoint, "payload": payload})
}

// Cancel ends a stream. Frames that are on their way still arrive.
func (m *Mux) Cancel(ctx context.Context, streamID string) error {
	delete(m.methods, streamID)
	return m.send(ctx, Object{"type": "cancel", "streamId": streamID})
}

func (m *Mux) send(ctx context.Context, message Object) error {
	if err := wsjson.Write(ctx, m.conn, message); err != nil {
		return Dropped(ctx, err)
	}
	return nil
}

// Next waits for a frame of any stream.
func (m *Mux) Next(ctx context.Context) (Frame, error) {
	data, open := <-m.frames
	if !open {
		return Frame{}, Dropped(ctx, m.readErr)
	}
	message := gjson.ParseBytes(data)
	frame := Frame{StreamID: message.Get("streamId").Str}
	switch message.Get("type").Str {
	case "item":
		frame.Item = message.Get("value")
	case "error":
		frame.Err = NewRefusal(m.methods[frame.StreamID], message.Get("error"))
	case "end": // These streams end only when DSH shuts down.
		frame.Err = fmt.Errorf("%w: it ended %s", dsh.ErrUnreachable, m.methods[frame.StreamID])
	}
	if frame.Err != nil {
		delete(m.methods, frame.StreamID)
	}
	return frame, nil
}

// FirstItem returns the item that opens a stream.
func (c *Client) FirstItem(ctx context.Context, cookie, method string, request Object) (gjson.Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, replyTimeout, dsh.ErrUnreachable)
	defer cancel()
	mux, err := c.DialMux(ctx, cookie)
	if err != nil {
		return gjson.Result{}, err
	}
	defer mux.Close()
	if _, err := mux.Open(ctx, method, request); err != nil {
		return gjson.Result{}, err
	}
	frame, err := mux.Next(ctx)
	if err != nil {
		return gjson.Result{}, err
	}
	return frame.Item, frame.Err
}
