// Package rewind is the one operation behind edit, rollback, withdraw, undo and
// version switch: plan, rescue copy, files, conversation. It completes or leaves
// things as they were, also across a crash.
//
// DSH is the only writer of its logs, so a conversation is never cut. It is
// succeeded by a fork that takes its title, settings and place.
package rewind

import (
	"context"
	"log/slog"
	"time"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/recorder"
	"dsh-rollback/proxy/timeline"
)

// Kind is what the user asked for.
type Kind string

// The kinds of rewind.
const (
	Edit     Kind = "edit"
	Rollback Kind = "rollback"
	Withdraw Kind = "withdraw"
	Switch   Kind = "switch"
	Undo     Kind = "undo"
)

// Scope is what a rewind may change.
type Scope struct{ Conversation, Files bool }

// Request describes a rewind. Kind decides which field says where to go.
type Request struct {
	Kind      Kind
	SessionID string // not for Undo

	Turn    int    // Edit, Withdraw: the first turn to drop
	AtSeq   int64  // Rollback: an event in the last turn to keep
	Version string // Switch
	UndoID  string // Undo

	Text       string // Edit: the new prompt
	Scope      Scope
	KeepSource bool
	PlanID     string   // confirms a preview
	Paths      []string // nil for the plan's own selection
}

// Result is a completed rewind.
type Result struct {
	SessionID string // where the conversation continues
	UndoID    string
	// SourceKept says that the original stays in the sidebar, against the request, for its unfinished work.
	SourceKept bool
	// Kept and Removed count the events of the original session.
	Kept, Removed int64
	Restored      int        // paths changed
	Draft         dsh.Prompt // the prompt that goes back to the composer, if any
}

// Audience is the open pages.
type Audience interface {
	TimelineChanged(sessionID string)
	// HandOver moves the tabs that show one session to another, and returns when
	// they have left it or had their time.
	HandOver(ctx context.Context, from, to string)
	// Recovered says that an interrupted rewind has been settled.
	Recovered(kind Kind, completed bool)
}

// Options wires a Service.
type Options struct {
	Host     dsh.Host
	Reader   *timeline.Reader
	Store    *checkpoint.Store
	Recorder *recorder.Recorder
	Journal  *Journal
	Audience Audience
	Log      *slog.Logger
}

// Service previews and performs rewinds. Its methods may be called concurrently.
type Service struct {
	Options
	gate  gate
	plans planCache
}

// New returns a Service.
func New(options Options) *Service {
	return &Service{Options: options}
}

// runLimit only keeps a hung DSH from blocking all later rewinds.
const runLimit = 10 * time.Minute

// Run performs a rewind. Once begun it is not cancelled with ctx: a closed tab
// must not leave it half done.
func (s *Service) Run(ctx context.Context, request Request) (Result, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), runLimit)
	defer cancel()

	session, err := s.subject(ctx, request)
	if err != nil {
		return Result{}, err
	}
	release, err := s.gate.enterRewind(session, request.Scope.Files)
	if err != nil {
		return Result{}, err
	}
	defer release()
	unlock, err := s.Journal.writing.Acquire(ctx)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	s.settleUnfinished(ctx)

	move, err := s.locate(ctx, request) // afresh, as settling may have replaced the session
	if err != nil {
		return Result{}, err
	}
	plan, err := s.confirmedPlan(ctx, move)
	if err != nil {
		return Result{}, err
	}
	result, op, err := s.perform(ctx, move, plan)
	if err != nil {
		return Result{}, err
	}
	s.plans.remove(request.PlanID)
	release() // tabs may prompt the successor as soon as they show it
	result.SourceKept = s.retireSource(ctx, op) && !move.KeepSource
	return result, nil
}
