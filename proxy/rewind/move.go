package rewind

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/timeline"
)

// move is a Request worked out against DSH as it is now.
type move struct {
	Request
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

// survey reads what DSH says about the source.
func (s *Service) survey(ctx context.Context, m *move) error {
	var group errgroup.Group
	id := m.source.ID
	group.Go(func() (err error) { m.current, err = s.Reader.Timeline(ctx, id); return err })
	if m.Scope.Conversation {
		group.Go(func() (err error) { m.sidebar, err = s.Host.Sidebar(ctx); return err })
		group.Go(func() (err error) { m.setup, err = s.Host.Setup(ctx, id); return err })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	blocked, err := s.blocked(ctx, m.source, m.current)
	if blocked == AgentRunning {
		return errAgentRunning
	}
	if blocked == TurnOpen && err == nil {
		m.current, err = s.Reader.Timeline(ctx, id) // it may have ended just now
	}
	return err
}
