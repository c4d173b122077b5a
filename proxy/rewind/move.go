package rewind

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/timeline"
)

// DSH lists an agent as running for a moment after its turn has ended.
const (
	windDownChecks = 10
	windDownPause  = 30 * time.Millisecond
)

// move is a Request worked out against DSH as it is now.
type move struct {
	Request
	running []dsh.Session // known only if files are in scope
	sidebar dsh.Sidebar
	// line is the operations that led to source, and made all that were made on the way.
	line, made history

	source  dsh.Session
	current timeline.Timeline
	setup   dsh.Setup

	// The conversation goes on with the turns of target, which are origin's.
	// If revisit is set it goes on in origin itself, else in a new session.
	origin  string
	target  timeline.Timeline
	revisit bool

	// sourceNeeded keeps the source in the sidebar whatever was asked.
	sourceNeeded bool

	// prompt is the one that an edit replaces, or that goes back to the composer.
	prompt dsh.Message

	// reverses is the operation that an Undo or a Switch goes back to before.
	reverses Operation
}

// dropped returns the turns that the conversation loses.
func (m *move) dropped() []timeline.Turn {
	return m.current.Turns[m.current.Shared(m.target):]
}

// subject returns the session that a request acts on.
func (s *Service) subject(ctx context.Context, request Request) (dsh.Session, error) {
	sessionID := request.SessionID
	if request.Kind == Undo {
		operations, err := s.Journal.read()
		if err != nil {
			return dsh.Session{}, err
		}
		op, found := operations.find(request.UndoID)
		switch {
		case !found:
			return dsh.Session{}, Refuse(UndoNotFound, "no operation has the id %q", request.UndoID)
		case operations.undone(op):
			return dsh.Session{}, Refuse(AlreadyUndone, "that %s is already undone", op.Kind)
		}
		sessionID = op.To
	}
	sessionID, err := s.Successor(ctx, sessionID)
	if err != nil {
		return dsh.Session{}, err
	}
	return s.Reader.Session(ctx, sessionID)
}

// locate works out where a request leads, or refuses it.
func (s *Service) locate(ctx context.Context, request Request) (*move, error) {
	source, err := s.subject(ctx, request)
	if err != nil {
		return nil, err
	}
	if source.Subagent {
		return nil, Refuse(SubagentSession, "this session belongs to a subagent; rewind its parent")
	}
	operations, err := s.Journal.read()
	if err != nil {
		return nil, err
	}
	m := &move{Request: request, source: source, origin: source.ID}
	m.line, m.made = operations.lineOf(source.ID)
	if err := s.survey(ctx, m); err != nil {
		return nil, err
	}
	if request.Kind == Undo || request.Kind == Switch {
		err = s.aimAtEarlierVersion(ctx, m)
	} else {
		err = m.aimAtTurn()
	}
	if err != nil {
		return nil, err
	}
	// No fork could bring back an unclosed turn's work, and a subagent's report would wake a hidden source.
	m.sourceNeeded = withoutFalseStarts(m.current).Last().Unclosed() || s.Recorder.SubagentsAtWork(source.ID, time.Now())
	return m, m.checkIdle()
}

// survey reads what DSH says about the source. DSH goes through every session
// to list them, so a rewind of the conversation alone does without the list.
func (s *Service) survey(ctx context.Context, m *move) error {
	var group errgroup.Group
	id := m.source.ID
	group.Go(func() (err error) { m.current, err = s.Reader.Timeline(ctx, id); return err })
	if m.Scope.Conversation {
		group.Go(func() (err error) { m.sidebar, err = s.Host.Sidebar(ctx); return err })
		group.Go(func() (err error) { m.setup, err = s.Host.Setup(ctx, id); return err })
	}
	if m.Scope.Files {
		group.Go(func() (err error) { m.running, err = s.running(ctx, id); return err })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	blocked, err := s.blocked(ctx, m.source, m.current)
	if blocked == AgentRunning || slices.ContainsFunc(m.running, func(session dsh.Session) bool { return session.ID == id }) {
		return Refuse(AgentRunning, "the agent is running; stop it or wait for it")
	}
	if blocked == TurnOpen && err == nil {
		m.current, err = s.Reader.Timeline(ctx, id) // it may have ended just now
	}
	return err
}

// running returns the sessions whose agents run, after giving one of them time to wind down.
func (s *Service) running(ctx context.Context, sessionID string) ([]dsh.Session, error) {
	for check := 0; ; check++ {
		sessions, err := s.Reader.Sessions(ctx)
		if session, _ := timeline.Find(sessions, sessionID); !session.Running || check == windDownChecks {
			return slices.DeleteFunc(sessions, func(session dsh.Session) bool { return !session.Running }), err
		}
		time.Sleep(windDownPause)
	}
}

func (m *move) checkIdle() error {
	if m.current.Open() {
		return Refuse(TurnOpen, "turn %d has not ended", m.current.Last().Number)
	}
	if m.setup.Queued > 0 && m.Scope.Conversation && !m.KeepSource && !m.sourceNeeded {
		return Refuse(AgentBusy, "messages are waiting in this session's queue; send or remove them first")
	}
	return nil
}
