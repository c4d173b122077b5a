package apiproxy

import (
	"context"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// roster is the session list, kept current from DSH's events. To make that list itself, DSH reads every session.
type roster struct {
	conn *socket

	mu       sync.Mutex
	sessions map[string]dsh.Session
}

// Running implements dsh.Host.
func (h *Host) Running(ctx context.Context) (ids []string, err error) {
	r := h.currentRoster(ctx)
	if r == nil {
		return h.Host.Running(ctx)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, session := range r.sessions {
		if session.Running {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// Session implements dsh.Host.
func (h *Host) Session(ctx context.Context, sessionID string) (dsh.Session, error) {
	if r := h.currentRoster(ctx); r != nil {
		r.mu.Lock()
		session := r.sessions[sessionID]
		r.mu.Unlock()
		if session.ID != "" {
			return session, nil
		}
	}
	return h.Host.Session(ctx, sessionID)
}

// currentRoster returns the roster once it holds all that has happened, or nil if none is kept.
func (h *Host) currentRoster(ctx context.Context) *roster {
	if r := h.roster.Load(); r != nil && r.conn.catchUp(ctx) == nil {
		return r
	}
	return nil
}

// KeepRoster makes Admit, Running and Session cheap, until ctx ends or the socket drops. Watch calls it.
func (h *Host) KeepRoster(ctx context.Context) error {
	conn, err := h.dial(ctx, hostEvents)
	if err != nil {
		return err
	}
	defer conn.CloseNow()
	// The socket tells only of changes. Those during the listing wait in it, and are applied on top.
	listed, err := h.Sessions(ctx)
	if err != nil {
		return err
	}
	r := &roster{conn: conn, sessions: map[string]dsh.Session{}}
	for _, session := range listed {
		r.sessions[session.ID] = session
	}
	h.roster.Store(r)
	defer h.roster.CompareAndSwap(r, nil)
	return conn.readFrames(ctx, r.note)
}

func (r *roster) note(kind string, frame gjson.Result) {
	id := frame.Get("sessionId").Str
	switch {
	case kind == "host/session-added": // created, forked or woken
		r.change(id, func(session *dsh.Session) { *session = wire.ReadSession(frame) })
	case kind == "host/session-status", kind == "host/session-removed": // Removed is only from DSH's memory.
		r.change(id, func(session *dsh.Session) { session.Running = frame.Get("running").Bool() })
	case kind == "host/remote-event" && frame.Get("event").Str == "agent-preset/selected":
		r.change(frame.Get("args.0").Str, func(session *dsh.Session) { session.Preset = wire.Text(frame, "args.1") })
	}
}

func (r *roster) change(sessionID string, edit func(*dsh.Session)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	session := r.sessions[sessionID]
	edit(&session)
	r.sessions[strings.Clone(sessionID)] = session
}
