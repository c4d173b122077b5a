package rewind

import (
	"context"
	"slices"

	"dsh-rollback/proxy/dsh"
)

// subject returns the session that a request acts on.
func (s *Service) subject(ctx context.Context, request Request) (dsh.Session, error) {
	if request.Kind != Undo {
		return s.sessionFor(ctx, request.SessionID)
	}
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
	return s.sessionFor(ctx, op.To)
}

// sessionFor returns the session that an id stands for.
func (s *Service) sessionFor(ctx context.Context, sessionID string) (dsh.Session, error) {
	sessionID, err := s.successor(ctx, sessionID)
	if err != nil {
		return dsh.Session{}, err
	}
	return s.Reader.Session(ctx, sessionID)
}

// successor returns the id of the session that has replaced one, or else its own.
func (s *Service) successor(ctx context.Context, sessionID string) (string, error) {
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

// Folder returns the working folder of a session.
func (s *Service) Folder(ctx context.Context, sessionID string) (string, error) {
	session, err := s.Reader.Session(ctx, sessionID)
	if err == nil && session.Dir == "" {
		err = Refuse(InvalidArgs, "the session has no working folder")
	}
	return session.Dir, err
}
