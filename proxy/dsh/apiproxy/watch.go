package apiproxy

import (
	"context"
	"sync"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// Watch implements dsh.Host. One socket carries the events of all sessions.
func (h *Host) Watch(ctx context.Context, observer dsh.Observer) error {
	conn, err := h.dial(ctx, sessionEvents)
	if err != nil {
		return err
	}
	defer conn.CloseNow()

	// The roster only saves time, so its failure stops no checkpoint.
	var beside sync.WaitGroup
	defer beside.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	beside.Go(func() { _ = h.KeepRoster(ctx) })

	h.ForgetJobs()
	observer.Connected()
	return conn.readFrames(ctx, func(kind string, frame gjson.Result) {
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
