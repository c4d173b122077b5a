package rewind

import (
	"context"
	"slices"
	"strings"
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
	sessions []dsh.Session
	sidebar  dsh.Sidebar
	line     history // the operations that led to source

	source  dsh.Session
	current timeline.Timeline
	setup   dsh.Setup

	// The conversation goes on with the turns of target, which are origin's.
	// If revisit is set it goes on in origin itself, else in a new session.
	origin  string
	target  timeline.Timeline
	revisit bool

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
	m := &move{Request: request, source: source, origin: source.ID, line: operations.lineOf(source.ID)}
	if err := s.survey(ctx, m); err != nil {
		return nil, err
	}
	if m.source.Running {
		return nil, Refuse(AgentRunning, "the agent is running; stop it or wait for it")
	}
	if request.Kind == Undo || request.Kind == Switch {
		err = s.aimAtEarlierVersion(ctx, m)
	} else {
		err = m.aimAtTurn()
	}
	if err != nil {
		return nil, err
	}
	if last := withoutFalseStarts(m.current).Last(); last.Unclosed() {
		m.KeepSource = true // no fork could bring that turn's work back
	}
	return m, m.checkIdle()
}

// survey reads what DSH says about the source.
func (s *Service) survey(ctx context.Context, m *move) error {
	var group errgroup.Group
	id := m.source.ID
	group.Go(func() (err error) { m.sessions, err = s.Reader.Sessions(ctx); return err })
	group.Go(func() (err error) { m.current, err = s.Reader.Timeline(ctx, id); return err })
	if m.Scope.Conversation {
		group.Go(func() (err error) { m.sidebar, err = s.Host.Sidebar(ctx); return err })
		group.Go(func() (err error) { m.setup, err = s.Host.Setup(ctx, id); return err })
	}
	err := group.Wait()
	for check := 0; err == nil; check++ {
		m.source, err = timeline.Find(m.sessions, id)
		if err != nil || !m.source.Running || m.current.Open() || check == windDownChecks {
			break
		}
		time.Sleep(windDownPause)
		if m.sessions, err = s.Reader.Sessions(ctx); err == nil {
			m.current, err = s.Reader.Timeline(ctx, id)
		}
	}
	return err
}

func (m *move) aimAtTurn() error {
	kept := m.current.Index(m.Turn)
	switch {
	case m.Kind == Rollback:
		if kept = m.current.IndexOfSeq(m.AtSeq) + 1; kept == 0 {
			return Refuse(TurnUnavailable, "event %d is in no completed turn", m.AtSeq)
		}
		if kept == len(m.current.Turns) {
			return Refuse(NothingToRemove, "no turn follows turn %d", m.current.Last().Number)
		}
	case kept < 0:
		return Refuse(TurnNotFound, "the session has no turn %d", m.Turn)
	case !m.current.Turns[kept].Ended():
		return Refuse(TurnNotCompleted, "turn %d has not ended", m.Turn)
	}
	if m.Kind != Rollback {
		m.prompt = m.current.Turns[kept].Opening()
	}
	if m.target = withoutFalseStarts(m.current.Prefix(kept)); m.target.Last().Unclosed() {
		return Refuse(TurnNotCompleted, "DSH never closed turn %d, so it can only go back to before that turn", m.target.Last().Number)
	}
	if m.Kind != Edit {
		return nil
	}
	switch {
	case m.prompt.Files > 0:
		return Refuse(InvalidArgs, "DSH cannot send this prompt's attached files again; withdraw it and attach them anew")
	case strings.TrimSpace(m.Text) == "" && len(m.prompt.Images) == 0:
		return Refuse(InvalidArgs, "text is empty")
	}
	return nil
}

// withoutFalseStarts drops the last turns while they were stopped before the
// model said anything, as no fork can end with them.
func withoutFalseStarts(t timeline.Timeline) timeline.Timeline {
	for t.Last().Unclosed() && t.Last().AnswerID == "" {
		t = t.Prefix(len(t.Turns) - 1)
	}
	return t
}

// aimAtEarlierVersion aims at the conversation as it was before an operation.
func (s *Service) aimAtEarlierVersion(ctx context.Context, m *move) error {
	var found bool
	if m.Kind == Undo {
		m.reverses, found = m.line.find(m.UndoID)
	} else {
		m.reverses, found = m.line.lastToDrop(m.Version)
	}
	if !found {
		return Refuse(VersionNotFound, "this conversation has no such version")
	}
	if m.reverses.From == m.reverses.To {
		if m.Scope.Conversation, m.target = false, m.current; !m.Scope.Files {
			return Refuse(NothingToRemove, "that operation changed only files")
		}
		return nil
	}
	if m.Kind == Switch && slices.ContainsFunc(m.current.Turns, func(turn timeline.Turn) bool { return turn.Key == m.Version }) {
		return Refuse(NothingToRemove, "that version is the current one")
	}

	m.origin = m.reverses.From
	target, err := s.Reader.Timeline(ctx, m.origin)
	if err != nil {
		return err
	}
	if m.origin == m.source.ID {
		return Refuse(AlreadyUndone, "the conversation is already back in that session")
	}
	m.revisit = m.reverses.KeepSource && !slices.Contains(m.sidebar.Archived, m.origin)
	if m.revisit {
		m.target = target
		return nil
	}
	// What a fork cannot hold goes back to the composer.
	closed := len(target.Turns)
	for closed > 0 && (!target.Turns[closed-1].Ended() || target.Turns[closed-1].Unclosed()) {
		closed--
		m.prompt = target.Turns[closed].Opening()
	}
	m.target = target.Prefix(closed)
	return nil
}

func (m *move) checkIdle() error {
	if m.current.Open() {
		return Refuse(TurnOpen, "turn %d has not ended", m.current.Last().Number)
	}
	if m.setup.Queued > 0 && m.Scope.Conversation && !m.KeepSource {
		return Refuse(AgentBusy, "messages are waiting in this session's queue; send or remove them first")
	}
	return nil
}
