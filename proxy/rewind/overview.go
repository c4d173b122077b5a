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
	session, err := s.subject(ctx, Request{SessionID: sessionID})
	if err != nil {
		return Overview{}, err
	}
	current, err := s.Reader.Timeline(ctx, session.ID)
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
	spans, fault := s.settledSpans(ctx, session, current.Last())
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

func (s *Service) blocked(ctx context.Context, session dsh.Session, current timeline.Timeline) (Code, error) {
	if session.Subagent {
		return SubagentSession, nil
	}
	if !current.Open() {
		return "", nil
	}
	sessions, err := s.Reader.Sessions(ctx)
	if session, _ := timeline.Find(sessions, session.ID); session.Running {
		return AgentRunning, nil
	}
	return TurnOpen, err
}

func (s *Service) settledSpans(ctx context.Context, session dsh.Session, last timeline.Turn) (map[string]checkpoint.Span, error) {
	workspace, err := s.Store.Workspace(session.Dir)
	if err != nil {
		return nil, err
	}
	if span, _, _ := workspace.Span(last.Key); last.Ended() && s.Recorder.Quality(session.ID, last, span) == recorder.Pending {
		ctx, cancel := context.WithTimeout(ctx, settleWait)
		defer cancel()
		_ = s.Recorder.Settle(ctx, session.ID) // if not, the turn is shown as pending
	}
	spans, err := workspace.Spans()
	return recorder.ByKey(spans), err
}

// Folder returns the working folder of a session.
func (s *Service) Folder(ctx context.Context, sessionID string) (string, error) {
	session, err := s.Reader.Session(ctx, sessionID)
	if err == nil && session.Dir == "" {
		err = Refuse(InvalidArgs, "the session has no working folder")
	}
	return session.Dir, err
}

// Changes returns what a turn did to its workspace.
func (s *Service) Changes(ctx context.Context, sessionID string, number int) (*checkpoint.Workspace, []checkpoint.Change, error) {
	session, err := s.subject(ctx, Request{SessionID: sessionID})
	if err != nil {
		return nil, nil, err
	}
	current, err := s.Reader.Timeline(ctx, session.ID)
	if err != nil {
		return nil, nil, err
	}
	i := current.Index(number)
	switch {
	case i < 0:
		return nil, nil, Refuse(TurnNotFound, "the session has no turn %d", number)
	case !current.Turns[i].Ended():
		return nil, nil, Refuse(TurnNotCompleted, "turn %d has not ended", number)
	}
	spans, err := s.settledSpans(ctx, session, current.Turns[i])
	if err != nil {
		return nil, nil, err
	}
	span := spans[current.Turns[i].Key]
	if span.After == "" {
		return nil, nil, Refuse(NoCheckpoint, "turn %d has no checkpoint", number)
	}
	workspace, err := s.Store.Workspace(session.Dir)
	if err != nil {
		return nil, nil, err
	}
	changes, err := workspace.Changes(ctx, span.Before, span.After)
	return workspace, changes, err
}
