// Package filelock has the lock that the store and the rewind journal are written under.
package filelock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

var errLocked = errors.New("the lock is held")

// Lock excludes other goroutines and other processes. The system releases it
// when its holder dies.
type Lock struct {
	path string
	turn chan struct{} // queues this process's goroutines without polling
}

// New returns the lock on a file, which is created when it is first taken.
func New(path string) *Lock { return &Lock{path, make(chan struct{}, 1)} }

// Acquire waits for the lock.
func (l *Lock) Acquire(ctx context.Context) (unlock func(), err error) {
	const pollInterval = 2 * time.Millisecond
	select {
	case l.turn <- struct{}{}:
		return l.lockFile(func(file *flock.Flock) (bool, error) { return file.TryLockContext(ctx, pollInterval) })
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Try fails instead of waiting.
func (l *Lock) Try() (unlock func(), err error) {
	select {
	case l.turn <- struct{}{}:
		return l.lockFile((*flock.Flock).TryLock)
	default:
		return nil, errLocked
	}
}

func (l *Lock) lockFile(take func(*flock.Flock) (bool, error)) (func(), error) {
	file := flock.New(l.path)
	taken, err := take(file)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(l.path), 0o700); err == nil {
			taken, err = take(file)
		}
	}
	if taken {
		return func() {
			_ = file.Unlock()
			<-l.turn
		}, nil
	}
	<-l.turn
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", l.path, err)
	}
	return nil, errLocked
}
