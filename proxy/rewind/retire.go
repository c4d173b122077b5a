package rewind

import (
	"context"
	"errors"

	"dsh-rollback/proxy/dsh"
)

// retireSource ends a committed operation, and reports whether its source stays
// in the sidebar. What fails is left for recovery.
func (s *Service) retireSource(ctx context.Context, op Operation) (kept bool) {
	if !op.settled() {
		if err := s.finish(ctx, &op); err != nil {
			s.Log.Warn("the replaced session is not archived yet", "session", op.From, "error", err)
		}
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
