// Package gitrefs publishes turns as git commits under refs/dsh-rollback/.
//
// The agent can write .git, so git is never let loose on the user's repository.
// It builds each commit in a private one that borrows the user's objects, and
// this package copies the result over. docs/git.md describes the commits.
package gitrefs

import (
	"context"
	"errors"
	"log/slog"
	"os/exec"
	"sync"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

const (
	// turnTimeout ends a git that was given a pipe to read in place of a file.
	turnTimeout  = 5 * time.Minute
	closeTimeout = 5 * time.Second
)

// Publisher commits turns in the background, one at a time.
type Publisher struct {
	enabled func(dir string) bool
	log     *slog.Logger

	lifetime context.Context //nolint:containedctx // commits outlive the calls that queue them
	stop     context.CancelFunc

	mu   sync.Mutex
	last chan struct{} // closed when all that is queued is done
}

// NewPublisher returns a Publisher, which the caller must Close. enabled is
// asked for each turn, with the workspace's folder.
func NewPublisher(enabled func(dir string) bool, log *slog.Logger) *Publisher {
	p := &Publisher{enabled: enabled, log: log, last: make(chan struct{})}
	p.lifetime, p.stop = context.WithCancel(context.Background())
	close(p.last)
	return p
}

// Publish queues a turn that has both its checkpoints. It never blocks, and
// only logs a failure: nothing depends on the commits.
func (p *Publisher) Publish(workspace *checkpoint.Workspace, span checkpoint.Span, seq int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	previous, done := p.last, make(chan struct{})
	p.last = done
	go func() {
		defer close(done)
		<-previous
		if p.lifetime.Err() != nil || !p.enabled(workspace.Dir()) {
			return
		}
		ctx, cancel := context.WithTimeout(p.lifetime, turnTimeout)
		defer cancel()
		if err := Commit(ctx, workspace, span, seq); err != nil && !errors.Is(err, exec.ErrNotFound) {
			p.log.Warn("a turn has its checkpoints but no git commit", "workspace", workspace.Dir(), "turn", span.Turn, "error", err)
		}
	}()
}

// Close gives the queued turns a few seconds, and abandons the rest.
func (p *Publisher) Close() {
	p.mu.Lock()
	last := p.last
	p.mu.Unlock()
	timer := time.AfterFunc(closeTimeout, p.stop)
	<-last
	timer.Stop()
	p.stop()
}
