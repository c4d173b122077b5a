package rewind

import "context"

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
