package connect

import (
	"context"

	"dsh-rollback/proxy/dsh"
)

// Admit implements dsh.Host.
func (h *Host) Admit(ctx context.Context) error {
	return do(ctx, h, func(host dsh.Host) error { return host.Admit(ctx) })
}

// Sessions implements dsh.Host.
func (h *Host) Sessions(ctx context.Context) ([]dsh.Session, error) {
	return get(ctx, h, func(host dsh.Host) ([]dsh.Session, error) { return host.Sessions(ctx) })
}

// Session implements dsh.Host.
func (h *Host) Session(ctx context.Context, sessionID string) (dsh.Session, error) {
	return get(ctx, h, func(host dsh.Host) (dsh.Session, error) { return host.Session(ctx, sessionID) })
}

// Running implements dsh.Host.
func (h *Host) Running(ctx context.Context) ([]string, error) {
	return get(ctx, h, func(host dsh.Host) ([]string, error) { return host.Running(ctx) })
}

// Sidebar implements dsh.Host.
func (h *Host) Sidebar(ctx context.Context) (dsh.Sidebar, error) {
	return get(ctx, h, func(host dsh.Host) (dsh.Sidebar, error) { return host.Sidebar(ctx) })
}

// History implements dsh.Host.
func (h *Host) History(ctx context.Context, sessionID string, after int64) (dsh.History, error) {
	return get(ctx, h, func(host dsh.Host) (dsh.History, error) { return host.History(ctx, sessionID, after) })
}

// Setup implements dsh.Host.
func (h *Host) Setup(ctx context.Context, sessionID string) (dsh.Setup, error) {
	return get(ctx, h, func(host dsh.Host) (dsh.Setup, error) { return host.Setup(ctx, sessionID) })
}

// Image implements dsh.Host.
func (h *Host) Image(ctx context.Context, sessionID string, attachment dsh.Attachment) (dsh.Image, error) {
	return get(ctx, h, func(host dsh.Host) (dsh.Image, error) { return host.Image(ctx, sessionID, attachment) })
}

// Fork implements dsh.Host.
func (h *Host) Fork(ctx context.Context, sessionID string, endSeq int64) (string, error) {
	return get(ctx, h, func(host dsh.Host) (string, error) { return host.Fork(ctx, sessionID, endSeq) })
}

// Create implements dsh.Host.
func (h *Host) Create(ctx context.Context, session dsh.NewSession) (string, error) {
	return get(ctx, h, func(host dsh.Host) (string, error) { return host.Create(ctx, session) })
}

// ClearQueue implements dsh.Host.
func (h *Host) ClearQueue(ctx context.Context, sessionID string) error {
	return do(ctx, h, func(host dsh.Host) error { return host.ClearQueue(ctx, sessionID) })
}

// Apply implements dsh.Host.
func (h *Host) Apply(ctx context.Context, sessionID string, setup dsh.Setup) error {
	return do(ctx, h, func(host dsh.Host) error { return host.Apply(ctx, sessionID, setup) })
}

// Flush implements dsh.Host.
func (h *Host) Flush(ctx context.Context, sessionID string) error {
	return do(ctx, h, func(host dsh.Host) error { return host.Flush(ctx, sessionID) })
}

// Place implements dsh.Host.
func (h *Host) Place(ctx context.Context, workspaceID, sessionID, beforeID string) error {
	return do(ctx, h, func(host dsh.Host) error { return host.Place(ctx, workspaceID, sessionID, beforeID) })
}

// Archive implements dsh.Host.
func (h *Host) Archive(ctx context.Context, sessionID string) error {
	return do(ctx, h, func(host dsh.Host) error { return host.Archive(ctx, sessionID) })
}

// Prompt implements dsh.Host.
func (h *Host) Prompt(ctx context.Context, sessionID string, prompt dsh.Prompt) error {
	return do(ctx, h, func(host dsh.Host) error { return host.Prompt(ctx, sessionID, prompt) })
}

// Watch implements dsh.Host.
func (h *Host) Watch(ctx context.Context, observer dsh.Observer) error {
	return do(ctx, h, func(host dsh.Host) error { return host.Watch(ctx, observer) })
}
