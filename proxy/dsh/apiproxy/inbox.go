package apiproxy

import (
	"context"
	"errors"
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

// showsEmptyInbox reports whether the end of a log proves that no prompt waits. It cannot prove
// the opposite: a resume, which keeps the inbox, and a fork, which does not, leave the same mark.
func showsEmptyInbox(tail base.Page) bool {
	seedFollows := false
	for _, entry := range slices.Backward(tail.Entries) {
		switch entry.Get("type").Str {
		case "session/end-seed":
			seedFollows = true
		case "turn/start":
			return false
		case "turn/end": // After a completed turn, anything that waits starts the next at once.
			return entry.Get("data.reason.kind").Str == "completed"
		case "agent/inbox/spliced": // A prompt that started no turn before a seed's end is one that a fork cut off.
			if !seedFollows && entry.Get(`data.inserted.#(source.kind=="user")`).Exists() {
				return false
			}
		}
	}
	return !tail.HasMore
}

// inbox returns what waits for an agent that is awake. No call does, but a new socket of events opens with every inbox.
func (h *Host) inbox(ctx context.Context, sessionID string) (inbox []dsh.Message, err error) {
	conn, err := h.dial(ctx, sessionEvents)
	if err != nil {
		return nil, err
	}
	defer conn.CloseNow()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	opened := errors.New("the opening frames are read")
	go func() {
		if err := conn.catchUp(ctx); err != nil {
			stop(wire.Dropped(ctx, err))
		}
		stop(opened)
	}()
	err = conn.readFrames(ctx, func(kind string, frame gjson.Result) {
		if kind == "session/queue" && frame.Get("sessionId").Str == sessionID {
			inbox = wire.ReadQueue(frame.Get("items"))
		}
	})
	if errors.Is(err, opened) {
		return inbox, nil
	}
	return nil, err
}
