// Package recorder decides when to checkpoint: before and after every turn.
//
// DSH's events only start captures and say where to look. What is stored
// follows from comparing a session's timeline with the store, so a missed
// event or a restart on either side is mended by the next look.
package recorder

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/timeline"
)

// DefaultHoldLimit is the longest that a prompt waits for its checkpoint.
const DefaultHoldLimit = 10 * time.Second

// Audience is told what the page should show. Its methods must not block.
type Audience interface {
	TimelineChanged(sessionID string)
	// Refresh says that any timeline may have changed, as DSH has come or gone.
	Refresh()
	Capturing(sessionID string, files int, done bool)
}

// Options wires a Recorder.
type Options struct {
	Store    *checkpoint.Store
	Reader   *timeline.Reader
	Audience Audience
	Log      *slog.Logger
	// TurnRecorded, if set, is called when a turn has both its checkpoints. It must not block.
	TurnRecorded func(workspace *checkpoint.Workspace, span checkpoint.Span, endSeq int64)
	HoldLimit    time.Duration // DefaultHoldLimit if zero
}

// Recorder checkpoints the workspaces of all of DSH's sessions.
type Recorder struct {
	Options
	lifetime context.Context //nolint:containedctx // captures outlive the requests that start them
	stop     context.CancelFunc
	work     sync.WaitGroup

	mu       sync.Mutex // guards both maps, and the fields of a session that say so
	sessions map[string]*session
	cameras  map[*checkpoint.Workspace]*camera
}

// New returns a Recorder, which the caller must Close.
func New(options Options) *Recorder {
	if options.HoldLimit == 0 {
		options.HoldLimit = DefaultHoldLimit
	}
	lifetime, stop := context.WithCancel(context.Background())
	return &Recorder{
		Options: options, lifetime: lifetime, stop: stop,
		sessions: map[string]*session{}, cameras: map[*checkpoint.Workspace]*camera{},
	}
}

// Close abandons the captures under way and waits for them to stop.
func (r *Recorder) Close() {
	r.mu.Lock()
	r.stop()
	r.mu.Unlock()
	r.work.Wait()
}

// Prepare starts a capture for a session that the user has opened or is typing
// in, so that the prompt finds the caches loaded and little left to read.
func (r *Recorder) Prepare(sessionID string) {
	const recentEnough = checkpoint.IdleRelease / 2
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.session(sessionID)
	if !s.inTurn {
		r.shoot(s, time.Now().Add(-recentEnough))
	}
	r.look(s)
}

// Fault returns why the latest checkpoint of the session's workspace failed, if it did.
func (r *Recorder) Fault(ctx context.Context, sessionID string) error {
	camera, err := r.camera(ctx, sessionID)
	if err != nil {
		return err
	}
	return camera.lastFault()
}

// background runs a task that Close waits for. The caller holds r.mu.
func (r *Recorder) background(task func()) {
	if r.lifetime.Err() == nil {
		r.work.Go(task)
	}
}
