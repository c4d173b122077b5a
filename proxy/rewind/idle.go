package rewind

import (
	"context"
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

// checkWorkspaceIdle refuses while any agent runs where the source does. DSH
// reads every session to list them, so it is called only if files are at stake.
func (s *Service) checkWorkspaceIdle(ctx context.Context, source dsh.Session) error {
	sessions, err := s.Reader.Sessions(ctx)
	for check := 0; err == nil; check++ {
		if now, _ := timeline.Find(sessions, source.ID); !now.Running {
			break
		}
		if check == windDownChecks {
			return errAgentRunning
		}
		time.Sleep(windDownPause)
		sessions, err = s.Reader.Sessions(ctx)
	}
	for _, session := range sessions {
		if session.Running && overlap(session.Dir, source.Dir) {
			return Refuse(WorkspaceBusy, "another agent is running in this workspace")
		}
	}
	return err
}
