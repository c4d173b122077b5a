// Package base implements the parts of dsh.Host that work alike in both protocols, over a Dialect that knows the differences.
package base

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// Dialect is one protocol's way of doing what Host needs.
type Dialect interface {
	// Call makes a call that is named as in "session.fork".
	Call(ctx context.Context, method string, request wire.Object) (gjson.Result, error)
	// Page reads up to so many messages of the log, with the events among them, that come before a seq or before End.
	Page(ctx context.Context, sessionID string, before int64, messages int) (Page, error)
	// State reads the session as it is now. It may wake the agent.
	State(ctx context.Context, sessionID string) (State, error)
}

// State is what DSH derives from a session's log.
type State struct {
	Projections gjson.Result
	Model       dsh.Model
	Inbox       []dsh.Message // what waits for the next turn or step
	InboxHidden bool          // this DSH has no way to show it
}

// Host is embedded by each protocol's host.
type Host struct {
	dialect Dialect
	// selecting is held while the user's default model is not what they chose.
	selecting sync.Mutex
	withJobs  sync.Map // ids of the sessions that have a live background job
}

// New returns the shared part of a host.
func New(dialect Dialect) *Host { return &Host{dialect: dialect} }

// Sessions implements dsh.Host.
func (h *Host) Sessions(ctx context.Context) ([]dsh.Session, error) {
	list, err := h.dialect.Call(ctx, "session.list", wire.Object{})
	return wire.Sessions(list), err
}

// Session implements dsh.Host.
func (h *Host) Session(ctx context.Context, sessionID string) (dsh.Session, error) {
	sessions, err := h.Sessions(ctx)
	if err != nil {
		return dsh.Session{}, err
	}
	i := slices.IndexFunc(sessions, func(session dsh.Session) bool { return session.ID == sessionID })
	if i < 0 {
		return dsh.Session{}, fmt.Errorf("%w: %q", dsh.ErrSessionNotFound, sessionID)
	}
	return sessions[i], nil
}

// Running implements dsh.Host.
func (h *Host) Running(ctx context.Context) (ids []string, err error) {
	sessions, err := h.Sessions(ctx)
	for _, session := range sessions {
		if session.Running {
			ids = append(ids, session.ID)
		}
	}
	return ids, err
}

// Fork implements dsh.Host.
func (h *Host) Fork(ctx context.Context, sessionID string, endSeq int64) (string, error) {
	return wire.Created(h.dialect.Call(ctx, "session.fork", wire.Object{"sessionId": sessionID, "atSeq": endSeq}))
}

// Create implements dsh.Host.
func (h *Host) Create(ctx context.Context, session dsh.NewSession) (string, error) {
	return wire.Created(h.dialect.Call(ctx, "session.create", wire.CreateRequest(session)))
}

// ClearQueue implements dsh.Host.
func (h *Host) ClearQueue(ctx context.Context, sessionID string) error {
	state, err := h.dialect.State(ctx, sessionID)
	if err != nil {
		return err
	}
	if state.InboxHidden {
		return fmt.Errorf("read a session's queue: %w", dsh.ErrUnsupported)
	}
	for _, message := range state.Inbox {
		request := wire.Object{"sessionId": sessionID, "itemId": message.ID, "action": wire.Object{"kind": "remove"}}
		if _, err := h.dialect.Call(ctx, "session.updateQueue", request); err != nil {
			return err
		}
	}
	return nil
}

// Place implements dsh.Host.
func (h *Host) Place(ctx context.Context, workspaceID, sessionID, beforeID string) error {
	request := wire.With(wire.Object{"workspaceId": workspaceID, "sessionId": sessionID}, "beforeSessionId", beforeID)
	_, err := h.dialect.Call(ctx, "workspace.insertSessionBefore", request)
	return err
}

// Prompt implements dsh.Host.
func (h *Host) Prompt(ctx context.Context, sessionID string, prompt dsh.Prompt) error {
	_, err := h.dialect.Call(ctx, "session.prompt", wire.PromptRequest(sessionID, prompt))
	return err
}
