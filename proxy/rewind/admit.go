package rewind

import (
	"context"
	"slices"

	"dsh-rollback/proxy/dsh"
)

// AdmitPrompt holds a prompt until any rewind in its way has ended and its
// checkpoint is taken. It returns the session that the prompt is for, and a
// function to call once DSH has answered. No fault here stops a prompt.
func (s *Service) AdmitPrompt(ctx context.Context, sessionID string) (addressee string, done func()) {
	session, err := s.Reader.Session(ctx, sessionID)
	if err == nil {
		done, err = s.gate.enterPrompt(ctx, session)
	}
	if err != nil {
		return sessionID, func() {} // DSH will tell the sender what is wrong
	}
	// A journal that cannot be read is reported just below.
	if operations, _ := s.Journal.read(); slices.ContainsFunc(operations, func(op Operation) bool { return op.leftInTheWayOf(session) }) {
		s.Recover(ctx)
	}
	// Asked only now, as the rewind that it waited for may have replaced it.
	if successor, err := s.successor(ctx, sessionID); err != nil {
		s.Log.Warn("cannot look for the session's successor", "error", err)
	} else if successor != sessionID {
		done()
		return s.AdmitPrompt(ctx, successor)
	}
	s.Recorder.Hold(ctx, sessionID)
	return sessionID, done
}

// leftInTheWayOf reports whether an operation that the gate does not know, as it
// was interrupted or is another proxy's, may still change a session or its files.
func (op Operation) leftInTheWayOf(session dsh.Session) bool {
	switch {
	case op.counts() || op.settled():
		return false
	case op.From == session.ID:
		return true
	case op.mayHaveMade(session):
		return false // Recovery would hide this new session. Once it has a turn, it stays.
	}
	return op.Files && overlap(op.Dir, session.Dir)
}
