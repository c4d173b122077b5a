package rewind

import (
	"context"
	"slices"
)

// Successor returns the session that an id stands for: itself, or the one that replaced it.
func (s *Service) Successor(ctx context.Context, sessionID string) (string, error) {
	operations, err := s.Journal.read()
	if err != nil {
		return "", err
	}
	successor, archiving := operations.successor(sessionID)
	if successor == sessionID || archiving {
		return successor, nil
	}
	// Newer DSH can unarchive. Someone who did that means the old session itself.
	sidebar, err := s.Host.Sidebar(ctx)
	if err == nil && !slices.Contains(sidebar.Archived, sessionID) {
		return sessionID, nil
	}
	return successor, nil
}

// AdmitPrompt holds a prompt until any rewind in its way has ended and its
// checkpoint is taken. It returns the session that the prompt is for, and a
// function to call once DSH has answered. No fault here stops a prompt.
func (s *Service) AdmitPrompt(ctx context.Context, sessionID string) (addressee string, done func()) {
	done = func() {}
	for addressee == "" || addressee != sessionID {
		done()
		if addressee != "" {
			sessionID = addressee
		}
		session, err := s.Reader.Session(ctx, sessionID)
		if err == nil {
			done, err = s.gate.enterPrompt(ctx, session)
		}
		if err != nil {
			return sessionID, func() {} // DSH will tell the sender what is wrong
		}
		if addressee, err = s.Successor(ctx, sessionID); err != nil {
			s.Log.Warn("cannot look for the session's successor", "error", err)
			addressee = sessionID
		}
	}
	s.Recorder.Hold(ctx, addressee)
	return addressee, done
}
