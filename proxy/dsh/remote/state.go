package remote

import (
	"context"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/base"
	"dsh-rollback/proxy/dsh/internal/wire"
)

var errNoInbox = fmt.Errorf("read a session's queue: %w", dsh.ErrUnsupported)

// State implements base.Dialect.
func (h *Host) State(ctx context.Context, sessionID string) (base.State, error) {
	projections, err := h.projections(ctx, sessionID)
	if err != nil {
		return base.State{}, err
	}
	inbox, err := h.inbox(ctx, sessionID, projections)
	if errors.Is(err, errNoInbox) {
		err = nil // Only clearing the queue has to be sure of it.
	}
	return base.State{Projections: projections, Model: wire.ReadModel(projections.Get("modelSelection.next")), Inbox: inbox}, err
}

// Inbox implements base.Dialect.
func (h *Host) Inbox(ctx context.Context, sessionID string) ([]dsh.Message, error) {
	projections, err := h.projections(ctx, sessionID)
	if err != nil {
		return nil, err
	}
	return h.inbox(ctx, sessionID, projections)
}

func (h *Host) projections(ctx context.Context, sessionID string) (gjson.Result, error) {
	snapshot, err := h.snapshot(ctx, h.address(sessionID))
	return snapshot.Get("projections.values"), err
}

func (h *Host) inbox(ctx context.Context, sessionID string, projections gjson.Result) ([]dsh.Message, error) {
	var messages []dsh.Message
	if inbox := projections.Get("inbox"); inbox.IsObject() {
		for _, message := range append(inbox.Get("next-step").Array(), inbox.Get("next-turn").Array()...) {
			messages = append(messages, wire.ReadMessage(message))
		}
		return messages, nil
	}
	// 0.1.2 has the queues only in the control stream.
	baseline, err := h.first(ctx, "session.control", nil)
	if err != nil {
		return nil, err
	}
	queues := baseline.Get("value.queues")
	if !queues.IsObject() {
		return nil, errNoInbox
	}
	for _, item := range queues.Map()[sessionID].Array() {
		messages = append(messages, dsh.Message{ID: wire.Text(item, "id"), Human: item.Get("placement").Str != "context"})
	}
	return messages, nil
}
