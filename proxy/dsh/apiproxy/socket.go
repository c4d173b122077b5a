package apiproxy

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// DSH's two sockets. It closes one that is sent anything but a ping.
const (
	sessionEvents = "/api/events.mux"
	hostEvents    = "/api/events.host"
)

// pongTimeout allows for a DSH that is busy, as it is while it forks a very long session.
const pongTimeout = 30 * time.Second

// socket is one of them, open.
type socket struct {
	*websocket.Conn
	// told counts the frames that tell of DSH's state. A log's events do not, as they need never pause.
	told atomic.Int64
}

func (h *Host) dial(ctx context.Context, path string) (*socket, error) {
	conn, err := h.client.Dial(ctx, "", path)
	return &socket{Conn: conn}, err
}

// catchUp returns when readFrames has handed on all that DSH had to say. DSH sends a frame
// only once the last is out, so a pong can overtake the rest, but never the one under way.
func (s *socket) catchUp(ctx context.Context) error {
	// A caller who gives up in the middle of a write would close the socket.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pongTimeout)
	defer cancel()
	for {
		before := s.told.Load()
		if err := s.Ping(ctx); err != nil || s.told.Load() == before {
			return err
		}
	}
}

// readFrames hands on each frame until the socket ends, and returns why it did.
func (s *socket) readFrames(ctx context.Context, handle func(kind string, frame gjson.Result)) error {
	for {
		_, data, err := s.Read(ctx)
		if err != nil {
			return wire.Dropped(ctx, err)
		}
		frame := gjson.GetBytes(data, "payload")
		kind := frame.Get("type").Str
		if kind == "stream/error" {
			return fmt.Errorf("%w: %w", dsh.ErrUnreachable, wire.NewRefusal("events", frame.Get("error")))
		}
		if handle(kind, frame); kind != "session/event" {
			s.told.Add(1)
		}
	}
}
