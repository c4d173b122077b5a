package remote

import (
	"context"

	"dsh-rollback/proxy/dsh/internal/base"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// State implements base.Dialect.
func (h *Host) State(ctx context.Context, sessionID string) (base.State, error) {
	snapshot, err := h.snapshot(ctx, h.address(sessionID))
	if err != nil {
		return base.State{}, err
	}
	projections := snapshot.Get("projections.values")
	state := base.State{Projections: projections, Model: wire.ReadModel(projections.Get("modelSelection.next"))}
	if inbox := projections.Get("inbox"); inbox.IsObject() {
		for _, message := range append(inbox.Get("next-step").Array(), inbox.Get("next-turn").Array()...) {
			state.Inbox = append(state.Inbox, wire.ReadMessage(message))
		}
		return state, nil
	}
	// 0.1.2 has the queues only in the control stream.
	baseline, err := h.first(ctx, "session.control", nil)
	queues := baseline.Get("value.queues")
	state.Inbox, state.InboxHidden = wire.ReadQueue(queues.Map()[sessionID]), !queues.IsObject()
	return state, err
}
