package rewind

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"dsh-rollback/proxy/dsh"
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
		// DSH puts a new session at the top.
		if workspace.ID == "" || workspace.SessionIDs[0] == m.source.ID {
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
	source, err := s.Host.Session(ctx, sourceID)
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
