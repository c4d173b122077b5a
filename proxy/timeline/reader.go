package timeline

import (
	"context"
	"slices"
	"sync"

	"dsh-rollback/proxy/dsh"
)

// cachedTimelines is more sessions than anyone works in at once. The others are read again.
const cachedTimelines = 32

// source is the part of dsh.Host that a Reader needs.
type source interface {
	Sessions(ctx context.Context) ([]dsh.Session, error)
	Session(ctx context.Context, sessionID string) (dsh.Session, error)
	Running(ctx context.Context) ([]string, error)
	History(ctx context.Context, sessionID string, after int64) (dsh.History, error)
}

// Reader reads sessions from DSH. It remembers what cannot change, so that
// only the new end of a log has to be fetched.
type Reader struct {
	host source

	mu       sync.Mutex
	sessions map[string]dsh.Session
	recent   []*cached // least recently used first
}

type cached struct {
	sessionID string

	mu       sync.Mutex // held while fetching, so that a long log is fetched once
	timeline Timeline
}

// NewReader returns a Reader with nothing cached.
func NewReader(host source) *Reader {
	return &Reader{host: host, sessions: map[string]dsh.Session{}}
}

// Timeline returns the session's turns as of now.
func (r *Reader) Timeline(ctx context.Context, sessionID string) (Timeline, error) {
	entry := r.entry(sessionID)
	entry.mu.Lock()
	defer entry.mu.Unlock()

	err := r.refresh(ctx, entry)
	if err == nil && entry.timeline.Open() && !entry.timeline.Last().rested.IsZero() {
		err = r.endIfStopped(ctx, entry)
	}
	if err != nil {
		return Timeline{}, err
	}
	return entry.timeline, nil
}

func (r *Reader) refresh(ctx context.Context, entry *cached) error {
	history, err := r.host.History(ctx, entry.sessionID, entry.timeline.LastSeq)
	if err == nil && history.LastSeq < entry.timeline.LastSeq {
		// DSH was killed before it had written the end of the log.
		entry.timeline = Timeline{LastSeq: noSeq}
		history, err = r.host.History(ctx, entry.sessionID, noSeq)
	}
	if err == nil {
		entry.timeline = entry.timeline.extend(history)
	}
	return err
}

// endIfStopped ends a turn that is between steps, if its agent has gone idle there.
func (r *Reader) endIfStopped(ctx context.Context, entry *cached) error {
	if running, err := r.host.Running(ctx); err != nil || slices.Contains(running, entry.sessionID) {
		return err
	}
	seen := entry.timeline.Last()
	if err := r.refresh(ctx, entry); err != nil { // it may just have ended in the usual way
		return err
	}
	if last := entry.timeline.Last(); !last.Ended() && last.StartSeq == seen.StartSeq && last.rested.Equal(seen.rested) {
		entry.timeline = entry.timeline.stopped()
	}
	return nil
}

// Seed tells the Reader about a fork, whose inherited turns then need no fetching.
func (r *Reader) Seed(session dsh.Session, inherited Timeline) {
	entry := r.entry(session.ID)
	entry.mu.Lock()
	entry.timeline = inherited
	entry.mu.Unlock()
	r.remember(session)
}

// Forget drops the cached timelines. A restarted DSH may have renumbered its events.
func (r *Reader) Forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recent = nil
}

func (r *Reader) entry(sessionID string) *cached {
	r.mu.Lock()
	defer r.mu.Unlock()
	entry := &cached{sessionID: sessionID, timeline: Timeline{LastSeq: noSeq}}
	if i := slices.IndexFunc(r.recent, func(c *cached) bool { return c.sessionID == sessionID }); i >= 0 {
		entry = r.recent[i]
		r.recent = slices.Delete(r.recent, i, i+1)
	} else if len(r.recent) == cachedTimelines {
		r.recent = slices.Delete(r.recent, 0, 1)
	}
	r.recent = append(r.recent, entry)
	return entry
}
