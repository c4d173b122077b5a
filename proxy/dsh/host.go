// Package dsh is all that the rest of the program knows about DSH: the Host
// interface, with one sub-package for each protocol that implements it.
package dsh

import (
	"context"
	"errors"
)

// Errors that a Host wraps, whatever DSH's own code for them is.
var (
	ErrSessionNotFound = errors.New("DSH has no such session")
	ErrUnreachable     = errors.New("DSH does not answer")
	ErrUnauthorized    = errors.New("not signed in to DSH")
	ErrUnsupported     = errors.New("this DSH lacks the call")
	ErrSessionActive   = errors.New("the session still has work running")
)

// Host is a running DSH. Its methods may be called concurrently. None of them
// retries a call that changes something: after ErrUnreachable the change may or
// may not have happened.
type Host interface {
	// Admit returns ErrUnauthorized unless DSH would serve the caller that
	// WithCaller put in ctx.
	Admit(ctx context.Context) error

	// Sessions lists every session, archived ones and subagents included.
	Sessions(ctx context.Context) ([]Session, error)
	// Session returns one row of Sessions, as of now. While Watch is connected it may cost far less.
	Session(ctx context.Context, sessionID string) (Session, error)
	// Running returns the ids of the sessions whose agent is at work now, subagents
	// included. While Watch is connected it too may cost far less than Sessions.
	Running(ctx context.Context) ([]string, error)
	// Sidebar returns the workspaces and what is archived.
	Sidebar(ctx context.Context) (Sidebar, error)
	// History returns the events with a seq above after; -1 asks for them all.
	// It does not wake the session's agent.
	History(ctx context.Context, sessionID string, after int64) (History, error)
	// Setup returns what the user has chosen for the session, as of now.
	Setup(ctx context.Context, sessionID string) (Setup, error)
	// Image returns the bytes of an image that the session's log mentions.
	Image(ctx context.Context, sessionID string, attachment Attachment) (Image, error)

	// Fork copies the session through the turn/end at endSeq. When the child
	// exists but something else failed, it returns the child's id and the error.
	Fork(ctx context.Context, sessionID string, endSeq int64) (string, error)
	// Create makes an empty session. The id that it returns may differ from the one asked for.
	Create(ctx context.Context, session NewSession) (string, error)
	// ClearQueue removes every prompt that waits in a session. Its agent must be awake, as a new fork's is.
	ClearQueue(ctx context.Context, sessionID string) error
	// Apply gives the session a Setup, and leaves the user's defaults as they
	// were. It fails unless the session then has that permission.
	Apply(ctx context.Context, sessionID string, setup Setup) error
	// Flush returns when DSH has written the session to disk, which it otherwise
	// does a moment after each change. It fails if DSH could not write it.
	Flush(ctx context.Context, sessionID string) error
	// Place moves a session just above another one in its workspace's sidebar list.
	Place(ctx context.Context, workspaceID, sessionID, beforeID string) error
	// Archive hides a session. Archiving it twice is no error. It refuses,
	// with ErrSessionActive, one that has a background job or, in later versions, a reminder.
	Archive(ctx context.Context, sessionID string) error
	// Prompt queues a message from the user.
	Prompt(ctx context.Context, sessionID string, prompt Prompt) error

	// Watch tells the observer what happens in every session, until ctx ends or
	// the connection drops.
	Watch(ctx context.Context, observer Observer) error
}

// Observer is called by Watch, one call at a time. It must not block.
type Observer interface {
	// Connected says that events flow from now on. Earlier ones may have been missed.
	Connected()
	// Event reports one event. Those of one session arrive in order.
	Event(sessionID string, event Event)
}

// Session is one row of DSH's session list.
type Session struct {
	ID       string
	ParentID string // the session it was forked from or spawned by, where DSH says
	Dir      string // the agent's working directory
	Preset   string // may be the one it was created with until its agent wakes, as for Setup
	Running  bool
	Subagent bool
}

// NewSession describes a session to create.
type NewSession struct {
	ID          string
	WorkspaceID string // empty for a session outside any workspace
	Dir         string
	Preset      string
}

// Sidebar is how DSH arranges sessions.
type Sidebar struct {
	Workspaces []Workspace
	Archived   []string
}

// Workspace is a folder in the sidebar with its sessions, top first.
type Workspace struct {
	ID         string
	Dir        string
	SessionIDs []string
}

// Setup is what a fork loses, because DSH reads it from the end of the log.
type Setup struct {
	Title      string
	Model      Model
	Permission string
	PlanMode   bool
	// Queued counts the messages that wait for a turn. Apply ignores it.
	Queued int
}

// Model is a session's choice of model.
type Model struct {
	Provider        string `json:"provider"`
	Model           string `json:"model"`
	ReasoningEffort string `json:"reasoningEffort,omitempty"`
}

// Prompt is a message to send.
type Prompt struct {
	Text     string
	Images   []Image
	TimeZone string
}

// Image is a picture in a prompt.
type Image struct {
	MediaType string `json:"mediaType"`
	Data      string `json:"data"` // base64
	Name      string `json:"name,omitempty"`
}
