package recorder

import (
	"context"
	"time"

	"github.com/google/uuid"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/timeline"
)

// reportToParent tells the user's session whether a subagent under it is at work.
func (r *Recorder) reportToParent(ctx context.Context, s *session, info dsh.Session) error {
	for info.Subagent {
		var err error
		if info, err = r.Reader.Session(ctx, info.ParentID); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	clear(s.starts)
	clear(s.ends)
	parent := r.session(info.ID)
	if _, known := parent.subagents[s.id]; known == s.inTurn {
		return nil
	}
	if s.inTurn {
		parent.subagents[s.id] = s.turnStart
	} else {
		delete(parent.subagents, s.id)
	}
	r.look(parent)
	return nil
}

// recordSubagents covers the time when subagents work on between their parent's
// turns. What they change then is undone with the turn before.
func (r *Recorder) recordSubagents(ctx context.Context, s *session, camera *camera, current timeline.Timeline) error {
	r.mu.Lock()
	atWork := len(s.subagents) > 0
	r.mu.Unlock()
	if current.Open() || atWork == (s.trailing != nil) {
		return nil
	}

	now, since := time.Now(), time.Now()
	if last := current.Last(); atWork && now.Sub(last.End) < watchedWithin {
		since = last.End // share the turn's own capture, and leave no gap
	}
	snapshot, err := camera.captureSince(ctx, since)
	if err != nil {
		return err
	}
	if !atWork {
		return r.closeTrailing(s, camera, snapshot.ID, now)
	}
	s.trailing = &checkpoint.Span{
		Key: uuid.NewString(), Kind: checkpoint.KindBackground, Session: s.id, Turn: current.Last().Number,
		Follows: current.Last().Key, Before: snapshot.ID, Started: now,
	}
	return nil
}

// SubagentsAtWork reports whether a session has a subagent in a turn that began before start.
func (r *Recorder) SubagentsAtWork(sessionID string, start time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, since := range r.session(sessionID).subagents {
		if since.Before(start) {
			return true
		}
	}
	return false
}

func (r *Recorder) closeTrailing(s *session, camera *camera, after checkpoint.ID, ended time.Time) error {
	if s.trailing == nil {
		return nil
	}
	span := *s.trailing
	span.After, span.Ended = after, ended
	s.trailing = nil
	return r.put(s, camera, span)
}
