package rewind

import (
	"context"
	"errors"
	"slices"
	"time"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/timeline"
)

// DSH lists an agent as running for a moment after its turn has ended.
const (
	windDownChecks = 10
	windDownPause  = 30 * time.Millisecond
)

var errAgentRunning = Refuse(AgentRunning, "the agent is running; stop it or wait for it")

func (m *move) checkIdle() error {
	if m.current.Open() {
		return Refuse(TurnOpen, "turn %d has not ended", m.current.Last().Number)
	}
	if m.setup.Queued > 0 && m.Scope.Conversation && !m.KeepSource && !m.sourceNeeded {
		return Refuse(AgentBusy, "messages are waiting in this session's queue; send or remove them first")
	}
	return nil
}

// checkWorkspaceIdle refuses while any agent runs where the source does.
func (s *Service) checkWorkspaceIdle(ctx context.Context, source dsh.Session) error {
	running, err := s.Host.Running(ctx)
	for check := 0; err == nil && slices.Contains(running, source.ID); check++ {
		if check == windDownChecks {
			return errAgentRunning
		}
		time.Sleep(windDownPause)
		running, err = s.Host.Running(ctx)
	}
	for _, id := range running {
		session, err := s.Reader.Session(ctx, id)
		if err != nil && !errors.Is(err, dsh.ErrSessionNotFound) {
			return err
		}
		if err == nil && overlap(session.Dir, source.Dir) {
			return Refuse(WorkspaceBusy, "another agent is running in this workspace")
		}
	}
	return err
}

// blocked says why a session cannot be rewound now, if it cannot.
func (s *Service) blocked(ctx context.Context, session dsh.Session, current timeline.Timeline) (Code, error) {
	if session.Subagent {
		return SubagentSession, nil
	}
	if !current.Open() {
		return "", nil
	}
	running, err := s.Host.Running(ctx)
	if slices.Contains(running, session.ID) {
		return AgentRunning, nil
	}
	return TurnOpen, err
}
