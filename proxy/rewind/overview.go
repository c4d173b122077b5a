package rewind

import (
	"context"
	"time"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/recorder"
	"dsh-rollback/proxy/timeline"
)

// settleWait is how long an overview waits for the checkpoint of a turn that has just ended.
const settleWait = 500 * time.Millisecond

// Overview is a session's turns, and what can be done with them.
type Overview struct {
	SessionID string
	Turns     []TurnOverview
	// Blocked is why no rewind is possible now, if none is.
	Blocked Code
	// Fault is why checkpoints fail in this workspace, if they do.
	Fault         error
	LastOperation *Operation
	LastIsRedo    bool
	NextVersions  *Versions
}

// TurnOverview is a turn with its checkpoint.
type TurnOverview struct {
	timeline.Turn
	Checkpoint recorder.Quality
	Changed    int
	Versions   *Versions
}

// Overview describes a session, or its successor.
func (s *Service) Overview(ctx context.Context, sessionID string) (Overview, error) {
	session, current, err := s.conversation(ctx, sessionID)
	if err != nil {
		return Overview{}, err
	}
	operations, err := s.Journal.read()
	if err != nil {
		return Overview{}, err
	}
	line, _ := operations.lineOf(session.ID)
	versions := line.versions(current)
	overview := Overview{SessionID: session.ID, NextVersions: versions[len(current.Turns)]}
	if len(line) > 0 {
		overview.LastOperation = &line[len(line)-1]
		overview.LastIsRedo = operations.isRedo(*overview.LastOperation)
	}
	if overview.Blocked, err = s.blocked(ctx, session, current); err != nil {
		return Overview{}, err
	}

	// The outline and conversation-only rewinds work without checkpoints.
	_, spans, fault := s.settledSpans(ctx, session, current.Last())
	if overview.Fault = fault; fault == nil {
		overview.Fault = s.Recorder.Fault(ctx, session.ID)
	}
	for i, turn := range current.Turns {
		span := spans[turn.Key]
		overview.Turns = append(overview.Turns, TurnOverview{
			Turn: turn, Checkpoint: s.Recorder.Quality(session.ID, turn, span), Changed: span.Changed, Versions: versions[i],
		})
	}
	return overview, nil
}

// conversation returns the session that an id stands for, and its turns.
func (s *Service) conversation(ctx context.Context, sessionID string) (dsh.Session, timeline.Timeline, error) {
	session, err := s.sessionFor(ctx, sessionID)
	if err != nil {
		return session, timeline.Timeline{}, err
	}
	current, err := s.Reader.Timeline(ctx, session.ID)
	return session, current, err
}

// settledSpans returns the session's workspace and its spans by key, after a short wait for that of last.
func (s *Service) settledSpans(ctx context.Context, session dsh.Session, last timeline.Turn) (*checkpoint.Workspace, map[string]checkpoint.Span, error) {
	workspace, err := s.Store.Workspace(session.Dir)
	if err != nil {
		return nil, nil, err
	}
	if span, _, _ := workspace.Span(last.Key); last.Ended() && s.Recorder.Quality(session.ID, last, span) == recorder.Pending {
		ctx, cancel := context.WithTimeout(ctx, settleWait)
		defer cancel()
		_ = s.Recorder.Settle(ctx, session.ID) // if not, the turn is shown as pending
	}
	spans, err := workspace.Spans()
	return workspace, recorder.ByKey(spans), err
}
