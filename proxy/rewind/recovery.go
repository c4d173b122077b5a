package rewind

import (
	"context"
	"errors"
	"fmt"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/dsh"
)

// Recover settles the rewinds that a crash, or DSH's absence, left half done.
// What still cannot be settled is tried again at the next call.
func (s *Service) Recover(ctx context.Context) {
	unlock, err := s.Journal.writing.Acquire(ctx)
	if err != nil {
		s.Log.Warn("cannot look for interrupted rewinds", "error", err)
		return
	}
	defer unlock()
	s.settleUnfinished(ctx)
}

// settleUnfinished is Recover for a caller that holds the journal's lock.
func (s *Service) settleUnfinished(ctx context.Context) {
	operations, err := s.Journal.read()
	if err != nil {
		s.Log.Warn("cannot look for interrupted rewinds", "error", err)
	}
	for _, op := range operations {
		if op.settled() {
			continue
		}
		completed, err := s.settle(ctx, op)
		if err != nil {
			s.Log.Warn("an interrupted rewind is not settled yet", "kind", op.Kind, "session", op.From, "error", err)
			continue
		}
		s.Log.Info("settled an interrupted rewind", "kind", op.Kind, "session", op.From, "completed", completed)
		s.Audience.Recovered(op.Kind, completed)
		s.Audience.TimelineChanged(op.To)
	}
}

func (s *Service) settle(ctx context.Context, op Operation) (completed bool, err error) {
	if op.State == begun && op.Child != nil && op.To != "" {
		// Once the agent has worked in the successor, there is no taking it back.
		used, err := s.childUsed(ctx, op)
		if err != nil && !errors.Is(err, dsh.ErrSessionNotFound) {
			return false, err
		}
		if used {
			// Unless the prompt was ours, the successor may lack the source's settings.
			op.State, op.KeepSource = committed, op.KeepSource || op.Kind != Edit
		}
	}
	if op.State == committed {
		return true, s.finish(ctx, &op)
	}
	return false, s.abandon(ctx, op)
}

// abandon takes back an operation that did not commit.
func (s *Service) abandon(ctx context.Context, op Operation) error {
	// Even with a full disk, as much as possible is taken back.
	op.State = abandoning
	journalErr := s.Journal.write(op)
	filesErr := s.putFilesBack(ctx, op)
	if errors.Is(filesErr, checkpoint.ErrMissing) {
		s.Log.Error("the files of an interrupted rewind cannot be put back", "folder", op.Dir, "error", filesErr)
		filesErr = nil // trying again would not help
	}
	childErr := s.hideChild(ctx, op)
	if childErr == nil {
		op.Child = nil // a fork that a later try finds is somebody else's
	}
	if err := errors.Join(journalErr, filesErr, childErr); err != nil {
		_ = s.Journal.write(op) // as the first write, it only spares a later try some work
		return fmt.Errorf("%w: %w", ErrUnfinished, err)
	}
	op.State = abandoned
	return s.Journal.write(op)
}

// putFilesBack reverses an operation's restore, except for paths that have changed since.
func (s *Service) putFilesBack(ctx context.Context, op Operation) error {
	if !op.Files {
		return nil
	}
	workspace, err := s.Store.Workspace(op.Dir)
	if err != nil {
		return err
	}
	reversal := checkpoint.Span{Key: op.ID + "-reversed", Session: op.From, Label: "abandoned " + string(op.Kind)}
	if _, reversed, err := workspace.Span(reversal.Key); reversed || err != nil {
		return err
	}
	restore, restored, err := workspace.Span(op.ID)
	if !restored || err != nil {
		return err
	}
	plan, err := workspace.Plan(ctx, checkpoint.PlanRequest{Undo: []checkpoint.Interval{{From: restore.Before, To: restore.After}}})
	if err != nil {
		return err
	}
	var untouched []string
	for _, file := range plan.Files {
		if file.Origin == checkpoint.OriginTurn {
			untouched = append(untouched, file.Path)
		}
	}
	_, err = workspace.Restore(ctx, plan, untouched, reversal)
	return err
}

// hideChild archives the session made for an operation, unless someone has used it.
func (s *Service) hideChild(ctx context.Context, op Operation) (err error) {
	if op.Child == nil {
		return nil
	}
	if op.To, err = s.findChild(ctx, op); op.To == "" {
		return err
	}
	if used, err := s.childUsed(ctx, op); used || err != nil {
		return err
	}
	return s.Host.Archive(ctx, op.To)
}
