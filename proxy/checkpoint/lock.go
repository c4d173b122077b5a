package checkpoint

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

// lock excludes other goroutines and other processes. The system releases it
// when its holder dies.
type lock struct {
	path string
	turn chan struct{} // queues this process's goroutines without polling
}

func newLock(path string) *lock { return &lock{path, make(chan struct{}, 1)} }

func (l *lock) acquire(ctx context.Context) (unlock func(), err error) {
	const pollInterval = 2 * time.Millisecond
	select {
	case l.turn <- struct{}{}:
		return l.lockFile(func(file *flock.Flock) (bool, error) { return file.TryLockContext(ctx, pollInterval) })
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// try fails with errLocked instead of waiting.
func (l *lock) try() (unlock func(), err error) {
	select {
	case l.turn <- struct{}{}:
		return l.lockFile((*flock.Flock).TryLock)
	default:
		return nil, errLocked
	}
}

func (l *lock) lockFile(take func(*flock.Flock) (bool, error)) (func(), error) {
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
		return nil, fmt.Errorf("lock the checkpoint store: %w", err)
	}
	return nil, errLocked
}
