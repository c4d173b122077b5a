package apiproxy

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/base"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// Fork implements dsh.Host.
func (h *Host) Fork(ctx context.Context, sessionID string, endSeq int64) (string, error) {
	child, err := h.Host.Fork(ctx, sessionID, endSeq)
	h.justForked.Store(child)
	return child, err
}

// ClearQueue implements dsh.Host. A fork starts with an empty inbox here, which saves a rewind one read of its log.
func (h *Host) ClearQueue(ctx context.Context, sessionID string) error {
	if h.justForked.CompareAndSwap(sessionID, "") {
		return nil
	}
	return h.Host.ClearQueue(ctx, sessionID)
}

// Inbox implements base.Dialect.
func (h *Host) Inbox(ctx context.Context, sessionID string) ([]dsh.Message, error) {
	_, inbox, err := h.tail(ctx, sessionID)
	return inbox, err
}

// tail returns the projections and the inbox. No call returns the inbox, so it is
// replayed from the log, starting at the last point where it must have been empty.
func (h *Host) tail(ctx context.Context, sessionID string) (gjson.Result, []dsh.Message, error) {
	page, projections, err := h.history(ctx, sessionID, base.End, 1)
	if err != nil {
		return gjson.Result{}, nil, err
	}
	var splices []gjson.Result
	turnFollows, seedFollows := false, false
	err = h.Backward(ctx, sessionID, page, -1, func(entry gjson.Result) bool {
		switch entry.Get("type").Str {
		case "session/end-seed": // It marks a resume, which keeps the inbox, or a fork, which does not.
			seedFollows = true
		case "turn/end": // After a completed turn, anything that waits starts the next at once.
			seedFollows = false
			return turnFollows || entry.Get("data.reason.kind").Str != "completed"
		case "turn/start":
			turnFollows = true
		case "agent/inbox/spliced":
			turnFollows = false
			// A prompt after the last turn that started none is one that a fork cut off.
			if !seedFollows || entry.Get("data.inserted.#").Int() == 0 {
				splices = append(splices, entry.Get("data"))
			}
		}
		return true
	})
	slices.Reverse(splices)
	return projections, replay(splices), err
}

func replay(splices []gjson.Result) []dsh.Message {
	queues := map[string][]dsh.Message{}
	for _, splice := range splices {
		var inserted []dsh.Message
		for message := range splice.Get("inserted").Values() {
			inserted = append(inserted, wire.ReadMessage(message))
		}
		target := splice.Get("target").Str
		queue := queues[target]
		start := min(int(splice.Get("start").Int()), len(queue))
		end := min(start+int(splice.Get("removedCount").Int()), len(queue))
		queues[target] = slices.Replace(queue, start, end, inserted...)
	}
	return append(queues["next-step"], queues["next-turn"]...)
}
