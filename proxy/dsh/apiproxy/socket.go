package apiproxy

import (
	"context"
	"fmt"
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

// catchUp returns when readFrames has handed on all that DSH had to say, since its pong comes after that.
func catchUp(ctx context.Context, conn *websocket.Conn) error {
	// A caller who gives up in the middle of a write would close the socket.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pongTimeout)
	defer cancel()
	return conn.Ping(ctx)
}

// readFrames hands on each frame of a socket until it ends, and returns why it did.
func readFrames(ctx context.Context, conn *websocket.Conn, handle func(kind string, frame gjson.Result)) error {
	for {
		_, data, err := conn.Read(ctx)
		if err != nil {
			return wire.Dropped(ctx, err)
		}
		frame := gjson.GetBytes(data, "payload")
		kind := frame.Get("type").Str
		if kind == "stream/error" {
			return fmt.Errorf("%w: %w", dsh.ErrUnreachable, wire.NewRefusal("events", frame.Get("error")))
		}
		handle(kind, frame)
	}
}
