package rewind

import (
	"context"
	"slices"

	"dsh-rollback/proxy/dsh"
)

// mayHaveMade reports whether a session can be the operation's new one.
func (op Operation) mayHaveMade(session dsh.Session) bool {
	switch {
	case op.Child == nil:
		return false
	case op.To != "":
		return session.ID == op.To
	}
	return session.ParentID == op.Child.Of && !session.Subagent && !slices.Contains(op.Child.Siblings, session.ID)
}

// findChild returns the session that DSH made for an operation, or "" if it made none.
func (s *Service) findChild(ctx context.Context, op Operation) (string, error) {
	sessions, err := s.Reader.Sessions(ctx)
	if err != nil {
		return "", err
	}
	operations, err := s.Journal.read()
	if err != nil {
		return "", err
	}
	// Oldest first: DSH lists the latest first, and a later fork is the user's own.
	for _, session := range slices.Backward(sessions) {
		if !op.mayHaveMade(session) {
			continue
		}
		if op.To != "" {
			return session.ID, nil
		}
		if slices.ContainsFunc(operations, func(other Operation) bool { return other.To == session.ID }) {
			continue
		}
		inherited, err := s.Reader.Timeline(ctx, session.ID)
		if err != nil {
			return "", err
		}
		if inherited.Last().Key == op.Child.LastTurn {
			return session.ID, nil
		}
	}
	return "", nil
}

// childUsed reports whether an operation's new session has a turn of its own.
func (s *Service) childUsed(ctx context.Context, op Operation) (bool, error) {
	return s.goesBeyond(ctx, op.To, op.Child.LastTurn)
}

// sourceMovedOn reports whether the source has a turn that the operation did not see.
func (s *Service) sourceMovedOn(ctx context.Context, op Operation) (bool, error) {
	return s.goesBeyond(ctx, op.From, op.sourceLastTurn())
}

func (s *Service) goesBeyond(ctx context.Context, sessionID, turnKey string) (bool, error) {
	current, err := s.Reader.Timeline(ctx, sessionID)
	return err == nil && (current.Open() || current.Last().Key != turnKey), err
}
