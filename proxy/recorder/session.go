package recorder

import (
	"maps"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

// heldShelfLife is how long a held prompt's capture stands for the start of a
// turn. A slash command may start none, and a later turn needs a newer capture.
const heldShelfLife = 3 * time.Second

// session is what the Recorder knows about one of DSH's sessions.
type session struct {
	id string

	// Guarded by Recorder.mu.
	held       *shot           // taken for a prompt whose turn has not started
	starts     map[int64]*shot // by the turn's start, in milliseconds
	ends       map[int64]*shot // by its end
	inTurn     bool
	calledTool bool
	turnStart  time.Time
	subagents  map[string]time.Time // those in a turn, and since when
	lookQueued bool
	stopCheck  *time.Timer

	// recording holds a token while the timeline is compared with the store.
	recording chan struct{}
	// trailing is the open span of subagents that outlive their turn. Guarded by recording.
	trailing *checkpoint.Span
}

// session returns the session with that id. The caller holds r.mu.
func (r *Recorder) session(id string) *session {
	s := r.sessions[id]
	if s == nil {
		s = &session{
			id: id, starts: map[int64]*shot{}, ends: map[int64]*shot{},
			subagents: map[string]time.Time{}, recording: make(chan struct{}, 1),
		}
		r.sessions[id] = s
	}
	return s
}

// startShot returns the capture for a turn's start: the one already chosen, else
// the held prompt's, else, if mayShoot, a new one. The caller holds r.mu.
func (r *Recorder) startShot(s *session, start time.Time, mayShoot bool) *shot {
	key := start.UnixMilli()
	switch {
	case s.starts[key] != nil:
	case s.held != nil && s.held.standsFor(start):
		s.starts[key], s.held = s.held, nil
	case mayShoot:
		s.starts[key] = r.shoot(s, start)
	}
	return s.starts[key]
}

func (s *shot) standsFor(start time.Time) bool {
	if s.since.UnixMilli() > start.UnixMilli() {
		return false
	}
	return !s.finished() || start.Sub(s.snapshot.Finished) < heldShelfLife
}

// endShot returns the capture for a turn's end. If the end went unseen, that is
// the earliest capture since, or else a new one. The caller holds r.mu.
func (r *Recorder) endShot(s *session, end time.Time) *shot {
	key := end.UnixMilli()
	if s.ends[key] != nil {
		return s.ends[key]
	}
	var earliest *shot
	for start, shot := range s.starts {
		if start >= key && !shot.since.Before(end) && (earliest == nil || shot.since.Before(earliest.since)) {
			earliest = shot
		}
	}
	if earliest == nil {
		earliest = r.shoot(s, end)
	}
	s.ends[key] = earliest
	return earliest
}

// forgetShots drops the captures of the turns up to an ended one. The caller holds r.mu.
func (s *session) forgetShots(start, end time.Time) {
	maps.DeleteFunc(s.starts, func(key int64, _ *shot) bool { return key <= start.UnixMilli() })
	maps.DeleteFunc(s.ends, func(key int64, _ *shot) bool { return key <= end.UnixMilli() })
}
