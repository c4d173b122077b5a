package recorder

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

var errNoFolder = errors.New("the session has no working folder")

// camera takes one workspace's captures, one at a time.
type camera struct {
	workspace *checkpoint.Workspace
	filesRead atomic.Int64
	fault     atomic.Pointer[error]

	mu      sync.Mutex
	latest  checkpoint.Snapshot
	started time.Time // of latest
}

func (r *Recorder) camera(ctx context.Context, sessionID string) (*camera, error) {
	info, err := r.Reader.Session(ctx, sessionID)
	if err != nil {
		return nil, err
	}
	if info.Dir == "" {
		return nil, errNoFolder
	}
	workspace, err := r.Store.Workspace(info.Dir)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cameras[workspace] == nil {
		r.cameras[workspace] = &camera{workspace: workspace}
	}
	return r.cameras[workspace], nil
}

// captureSince returns a snapshot begun no earlier than since. Callers who
// waited at the same time share one.
func (c *camera) captureSince(ctx context.Context, since time.Time) (checkpoint.Snapshot, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.started.After(since) {
		return c.latest, nil
	}
	started := time.Now()
	snapshot, err := c.workspace.Capture(ctx, func(files int) { c.filesRead.Store(int64(files)) })
	c.fault.Store(&err)
	if err == nil {
		c.latest, c.started = snapshot, started
	}
	return snapshot, err
}

func (c *camera) lastFault() error {
	if fault := c.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// shot is a capture that may still be under way.
type shot struct {
	since time.Time
	done  chan struct{}
	// snapshot is set before done closes. It has no ID if the capture failed.
	snapshot checkpoint.Snapshot
}

// shoot starts a capture of the session's workspace. The caller holds r.mu.
func (r *Recorder) shoot(s *session, since time.Time) *shot {
	shot := &shot{since: since, done: make(chan struct{})}
	r.background(func() {
		defer close(shot.done)
		if info, err := r.Reader.Session(r.lifetime, s.id); err == nil && info.Subagent {
			return // its work is recorded with its parent's
		}
		camera, err := r.camera(r.lifetime, s.id)
		if err == nil {
			shot.snapshot, err = camera.captureSince(r.lifetime, since)
		}
		if err != nil && r.lifetime.Err() == nil {
			r.Log.Warn("checkpoint failed", "session", s.id, "error", err)
			r.Audience.TimelineChanged(s.id)
		}
	})
	return shot
}

func (s *shot) wait(ctx context.Context) (checkpoint.Snapshot, error) {
	select {
	case <-s.done:
		return s.snapshot, nil
	case <-ctx.Done():
		return checkpoint.Snapshot{}, ctx.Err()
	}
}

func (s *shot) finished() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}
