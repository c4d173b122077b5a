package recorder

import (
	"context"
	"time"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/timeline"
)

// watchedWithin is how soon after a turn its checkpoint must be complete for
// the changes in it to count as the turn's alone.
const watchedWithin = 5 * time.Second

// Settle returns when every ended turn that can be recorded in the session's
// workspace has been, other sessions' turns included.
func (r *Recorder) Settle(ctx context.Context, sessionID string) error {
	if err := r.recordNow(ctx, sessionID); err != nil {
		return err
	}
	camera, err := r.camera(ctx, sessionID)
	if err != nil {
		return err
	}
	spans, err := camera.workspace.Spans()
	for _, span := range spans {
		if span.After == "" && span.Session != sessionID {
			// A session that DSH no longer has must not block this one.
			if err := r.recordNow(ctx, span.Session); err != nil {
				r.Log.Debug("cannot finish another session's turn", "session", span.Session, "error", err)
			}
		}
	}
	return err
}

func (r *Recorder) recordNow(ctx context.Context, sessionID string) error {
	r.mu.Lock()
	s := r.session(sessionID)
	r.mu.Unlock()
	return r.record(ctx, s)
}

// record brings the store up to date with the session's timeline.
func (r *Recorder) record(ctx context.Context, s *session) error {
	select {
	case s.recording <- struct{}{}:
		defer func() { <-s.recording }()
	case <-ctx.Done():
		return ctx.Err()
	}
	r.mu.Lock()
	s.lookQueued = false // what happens from here on needs another look
	r.mu.Unlock()

	info, err := r.Reader.Session(ctx, s.id)
	if err != nil {
		return err
	}
	if info.Subagent {
		return r.reportToParent(ctx, s, info)
	}
	camera, err := r.camera(ctx, s.id)
	if err != nil {
		return err
	}
	current, err := r.Reader.Timeline(ctx, s.id)
	if err != nil {
		return err
	}
	stored, err := camera.workspace.Spans()
	if err != nil {
		return err
	}
	spans, previous := ByKey(stored), ""
	for _, turn := range current.Turns {
		if err := r.recordTurn(ctx, s, camera, turn, previous, spans[turn.Key]); err != nil {
			return err
		}
		previous = turn.Key
	}
	return r.recordSubagents(ctx, s, camera, current)
}

// recordTurn adds to a turn's stored span, which may be the zero Span, whatever is known by now.
func (r *Recorder) recordTurn(ctx context.Context, s *session, camera *camera, turn timeline.Turn, previous string, stored checkpoint.Span) error {
	span := stored
	if span.After == "" {
		if err := r.fillStart(ctx, s, turn, &span); err != nil {
			return err
		}
		if err := r.fillEnd(ctx, s, turn, &span); err != nil {
			return err
		}
	}
	if span.Key != "" && span != stored {
		if stored.Key == "" {
			if r.SubagentsAtWork(s.id, turn.Start) {
				span.Follows = previous
			}
			if err := r.closeTrailing(s, camera, span.Before, span.Started); err != nil {
				return err
			}
		}
		if err := r.put(s, camera, span); err != nil {
			return err
		}
		if span.After != "" && r.TurnRecorded != nil {
			r.TurnRecorded(camera.workspace, span, turn.EndSeq)
		}
	}
	if turn.Ended() {
		r.mu.Lock()
		s.forgetShots(turn.Start, turn.End)
		r.mu.Unlock()
	}
	return nil
}

func (r *Recorder) fillStart(ctx context.Context, s *session, turn timeline.Turn, span *checkpoint.Span) error {
	r.mu.Lock()
	start := r.startShot(s, turn.Start, span.Before == "" && !turn.Ended())
	r.mu.Unlock()
	if start == nil {
		return nil
	}
	before, err := start.wait(ctx)
	if err != nil || before.ID == "" {
		return err
	}
	if span.Before == "" {
		*span = checkpoint.Span{
			Key: turn.Key, Kind: checkpoint.KindTurn, Session: s.id, Turn: turn.Number,
			Label: turn.Excerpt(), Before: before.ID, Started: turn.Start,
		}
	}
	if span.Before == before.ID && !turn.FirstToolCall.IsZero() {
		// DSH's times are whole milliseconds, and no tool has run within that of its event.
		span.Late = before.Finished.UnixMilli() > turn.FirstToolCall.UnixMilli()
	}
	return nil
}

func (r *Recorder) fillEnd(ctx context.Context, s *session, turn timeline.Turn, span *checkpoint.Span) error {
	if span.Before == "" || !turn.Ended() {
		return nil
	}
	r.mu.Lock()
	end := r.endShot(s, turn.End)
	r.mu.Unlock()
	after, err := end.wait(ctx)
	if after.ID != "" {
		span.After, span.Ended = after.ID, turn.End
		span.Unwatched = after.Finished.Sub(turn.End) > watchedWithin
	}
	return err
}

func (r *Recorder) put(s *session, camera *camera, span checkpoint.Span) error {
	err := camera.workspace.PutSpan(span)
	if err != nil {
		camera.fault.Store(&err)
	}
	r.Audience.TimelineChanged(s.id)
	return err
}

// ByKey arranges spans for looking up by a turn's key.
func ByKey(spans []checkpoint.Span) map[string]checkpoint.Span {
	byKey := make(map[string]checkpoint.Span, len(spans))
	for _, span := range spans {
		byKey[span.Key] = span
	}
	return byKey
}
