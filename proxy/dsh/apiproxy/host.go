// Package apiproxy is the dsh.Host for DSH up to 0.1.1.
package apiproxy

import (
	"context"
	"sync/atomic"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/base"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// Host speaks the apiproxy protocol.
type Host struct {
	*base.Host
	client     *wire.Client
	justForked atomic.Value           // the id of the latest fork, until its queue is cleared
	roster     atomic.Pointer[roster] // nil unless one is kept
}

var _ dsh.Host = (*Host)(nil)

// New returns a host that talks through client.
func New(client *wire.Client) *Host {
	h := &Host{client: client}
	h.Host = base.New(h)
	return h
}

// Admit implements dsh.Host. This protocol has no login, but DSH may have been replaced by one that has.
func (h *Host) Admit(ctx context.Context) error {
	if h.roster.Load() != nil {
		return nil // An open socket shows that it has not been.
	}
	_, err := h.Call(ctx, "host.describe", wire.Object{})
	return err
}

// Sidebar implements dsh.Host.
func (h *Host) Sidebar(ctx context.Context) (dsh.Sidebar, error) {
	list, err := h.Call(ctx, "workspace.list", wire.Object{})
	return wire.Sidebar(list), err
}

// Image implements dsh.Host.
func (h *Host) Image(ctx context.Context, sessionID string, attachment dsh.Attachment) (dsh.Image, error) {
	request := wire.Object{"sessionId": sessionID, "attachmentId": gjson.GetBytes(attachment, "attachmentId").Str}
	reply, err := h.Call(ctx, "session.attachment", request)
	return wire.ReadImage(reply), err
}

// Flush implements dsh.Host.
func (h *Host) Flush(ctx context.Context, sessionID string) error {
	return h.client.Flush(ctx, "", sessionID)
}

// Index returns DSH's page.
func (h *Host) Index(ctx context.Context) (string, error) { return h.client.Page(ctx, "") }

// Call implements base.Dialect.
func (h *Host) Call(ctx context.Context, method string, request wire.Object) (gjson.Result, error) {
	endpoint, payload := wire.APIProxy.Address(method, request)
	return h.client.Call(ctx, "", endpoint, payload)
}

// Page implements base.Dialect.
func (h *Host) Page(ctx context.Context, sessionID string, before int64, messages int) (base.Page, error) {
	page, _, err := h.history(ctx, sessionID, before, messages)
	return page, err
}

// history returns a page and, if it is the last one, the session's projections.
func (h *Host) history(ctx context.Context, sessionID string, before int64, messages int) (base.Page, gjson.Result, error) {
	request := wire.Object{"sessionId": sessionID, "maxMessages": messages}
	if before != base.End {
		request["beforeSeq"] = before
	}
	reply, err := h.Call(ctx, "session.history", request)
	fields := reply.Map()
	return base.ReadPage(fields["events"], fields["hasMore"].Bool()), fields["projections"].Get("values"), err
}

// State implements base.Dialect.
func (h *Host) State(ctx context.Context, sessionID string) (base.State, error) {
	var state base.State
	var tail base.Page
	var reads errgroup.Group
	reads.Go(func() error { // This wakes the agent.
		models, err := h.Call(ctx, "session.models", wire.Object{"sessionId": sessionID})
		state.Model = wire.ReadModel(models.Get("current"))
		return err
	})
	reads.Go(func() (err error) {
		tail, state.Projections, err = h.history(ctx, sessionID, base.End, 1)
		return err
	})
	err := reads.Wait()
	if err == nil && !showsEmptyInbox(tail) {
		state.Inbox, err = h.inbox(ctx, sessionID)
	}
	return state, err
}
