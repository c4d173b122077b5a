package apiproxy

import (
	"context"
	"fmt"
	"sync"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// Watch implements dsh.Host. One socket carries the events of all sessions.
func (h *Host) Watch(ctx context.Context, observer dsh.Observer) error {
	conn, err := h.client.Dial(ctx, "", "/api/events.mux")
	if err != nil {
		return err
	}
	defer conn.CloseNow()

	// Running and Admit are only faster with the second socket, so its failure stops no checkpoint.
	var beside sync.WaitGroup
	defer beside.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	beside.Go(func() { _ = h.watchAgents(ctx) })

	h.ForgetJobs()
	observer.Connected()
	return readFrames(ctx, conn, func(kind string, frame gjson.Result) {
		switch kind {
		case "session/event":
			if event, ok := wire.ReadEvent(frame.Get("event")); ok {
				observer.Event(wire.Text(frame, "sessionId"), event)
			}
		case "session/jobs":
			h.NoteJobs(frame.Get("sessionId").Str, frame.Get("jobs"))
		}
	})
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
