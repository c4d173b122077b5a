package rewind

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/timeline"
)

// succeed makes the session where the conversation continues, and sets op.To.
func (s *Service) succeed(ctx context.Context, m *move, op *Operation) error {
	workspace := m.workspace()
	var id string
	var err error
	if op.Child.Of == "" {
		id, err = s.create(ctx, op.To, m.source.ID, workspace.ID)
	} else {
		id, err = s.Host.Fork(ctx, op.Child.Of, m.target.LastSeq)
	}
	if id == "" && errors.Is(err, dsh.ErrUnreachable) {
		// Perhaps only the reply was lost. Asking again would make a second child.
		if id, _ = s.findChild(ctx, *op); id != "" {
			err = nil
		}
	}
	if id != "" {
		op.To = id
		err = errors.Join(err, s.Journal.write(*op))
	}
	if err != nil {
		return err
	}
	s.Reader.Seed(dsh.Session{ID: id, ParentID: op.Child.Of, Dir: m.source.Dir}, m.target)

	var group errgroup.Group
	group.Go(func() error {
		// The queue goes first, since a command may wake the agent.
		if err := s.Host.ClearQueue(ctx, id); err != nil {
			return err
		}
		if err := s.Host.Apply(ctx, id, m.setup); err != nil {
			return fmt.Errorf("carry over the session's settings: %w", err)
		}
		// Else a crash of DSH could lose the successor, or its permission, with the source already hidden.
		return s.Host.Flush(ctx, id)
	})
	group.Go(func() error {
		if workspace.ID == "" {
			return nil
		}
		return s.Host.Place(ctx, workspace.ID, id, m.source.ID)
	})
	group.Go(func() error {
		moved, err := s.sourceMovedOn(ctx, *op)
		if moved {
			return Refuse(AgentBusy, "a prompt reached the session during the rewind")
		}
		return err
	})
	return group.Wait()
}

// create makes an empty session like the source, whose preset may have changed since it was first listed.
func (s *Service) create(ctx context.Context, id, sourceID, workspaceID string) (string, error) {
	sessions, err := s.Reader.Sessions(ctx)
	if err != nil {
		return "", err
	}
	source, err := timeline.Find(sessions, sourceID)
	if err != nil {
		return "", err
	}
	return s.Host.Create(ctx, dsh.NewSession{ID: id, WorkspaceID: workspaceID, Dir: source.Dir, Preset: source.Preset})
}

// workspace returns the sidebar workspace that lists the source, if one does.
func (m *move) workspace() dsh.Workspace {
	for _, workspace := range m.sidebar.Workspaces {
		if slices.Contains(workspace.SessionIDs, m.source.ID) {
			return workspace
		}
	}
	return dsh.Workspace{}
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
		if op.To != "" {
			if session.ID == op.To {
				return session.ID, nil
			}
			continue
		}
		if session.ParentID != op.Child.Of || session.Subagent || slices.Contains(op.Child.Siblings, session.ID) ||
			slices.ContainsFunc(operations, func(other Operation) bool { return other.To == session.ID }) {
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

// retireSource ends a committed operation, and reports whether its source stays
// in the sidebar. What fails is left for recovery.
func (s *Service) retireSource(ctx context.Context, op Operation) (kept bool) {
	if err := s.finish(ctx, &op); err != nil {
		s.Log.Warn("the replaced session is not archived yet", "session", op.From, "error", err)
	}
	s.Audience.TimelineChanged(op.To)
	return op.KeepSource
}

func (s *Service) finish(ctx context.Context, op *Operation) error {
	if op.replacesSource() {
		// Archiving clears the view of a tab that still shows the session.
		s.Audience.HandOver(ctx, op.From, op.To)
		// Someone who went on in the source, at DSH's own URL, keeps it.
		moved, err := s.sourceMovedOn(ctx, *op)
		if op.KeepSource = moved; err == nil && !moved {
			err = s.Host.Archive(ctx, op.From)
		}
		switch {
		case errors.Is(err, dsh.ErrSessionActive), errors.Is(err, dsh.ErrUnsupported):
			op.KeepSource = true // its background work is not ours to stop
		case err != nil && !errors.Is(err, dsh.ErrSessionNotFound):
			return err
		}
	}
	op.State = finished
	return s.Journal.write(*op)
}
