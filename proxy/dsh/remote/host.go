// Package remote is the dsh.Host for DSH 0.1.2 and later. Where those versions
// differ, it goes by how DSH answers, never by a version number.
package remote

import (
	"context"
	"errors"
	"sync"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/base"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// Host speaks the Remote protocol.
type Host struct {
	*base.Host
	client    *wire.Client
	login     *login
	subagents sync.Map // session id to address
}

var _ dsh.Host = (*Host)(nil)

// New returns a host that talks through client. The token is the one that DSH printed, or empty.
func New(client *wire.Client, token string) *Host {
	h := &Host{client: client, login: &login{client: client, token: token, admitted: make(chan struct{}, 1)}}
	h.Host = base.New(h)
	return h
}

// Admit implements dsh.Host. It takes a call that succeeds: while DSH starts, it answers 404 to anyone.
func (h *Host) Admit(ctx context.Context) error {
	_, err := h.Call(ctx, "session.canOpenWorkspacePath", nil) // The cheapest that there is.
	if errors.Is(err, dsh.ErrUnsupported) {
		_, err = h.Sessions(ctx)
	}
	return err
}

// Sidebar implements dsh.Host.
func (h *Host) Sidebar(ctx context.Context) (dsh.Sidebar, error) {
	baseline, err := h.first(ctx, "workspace.follow", nil)
	return wire.Sidebar(baseline.Get("value")), err
}

// Image implements dsh.Host.
func (h *Host) Image(ctx context.Context, sessionID string, attachment dsh.Attachment) (dsh.Image, error) {
	request := wire.Object{"sessionId": sessionID, "attachmentId": gjson.GetBytes(attachment, "attachmentId").Str}
	reply, err := h.Call(ctx, "session.attachment", request)
	if wire.Refused(err, "input-invalid") { // 0.2 wants the whole reference.
		reply, err = h.Call(ctx, "session.attachment", wire.Object{"sessionId": sessionID, "attachment": attachment})
	}
	return wire.ReadImage(reply), err
}

// Flush implements dsh.Host.
func (h *Host) Flush(ctx context.Context, sessionID string) error {
	return h.login.as(ctx, func(cookie string) error { return h.client.Flush(ctx, cookie, sessionID) })
}

// Index returns DSH's page, which takes a login too.
func (h *Host) Index(ctx context.Context) (page string, err error) {
	err = h.login.as(ctx, func(cookie string) error {
		page, err = h.client.Page(ctx, cookie)
		return err
	})
	return page, err
}

// Call implements base.Dialect.
func (h *Host) Call(ctx context.Context, method string, request wire.Object) (reply gjson.Result, err error) {
	endpoint, payload := wire.Remote.Address(method, request)
	err = h.login.as(ctx, func(cookie string) error {
		reply, err = h.client.Call(ctx, cookie, endpoint, payload)
		return err
	})
	return reply, err
}

// first opens a stream for the sake of its first item, where there is no call that returns the same.
func (h *Host) first(ctx context.Context, method string, request wire.Object) (item gjson.Result, err error) {
	err = h.login.as(ctx, func(cookie string) error {
		item, err = h.client.FirstItem(ctx, cookie, method, request)
		return err
	})
	return item, err
}
