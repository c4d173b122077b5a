package settings

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	lockTimeout = 2 * time.Second // as long as DSH waits
	lockRetry   = 20 * time.Millisecond
)

// lockFile takes DSH's writer lock: an exclusively created <path>.lock that
// holds the owner's pid. Like DSH, it never removes someone else's.
func lockFile(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := path + ".lock"
	deadline := time.After(lockTimeout)
	for {
		file, err := os.OpenFile(lock, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			fmt.Fprintln(file, os.Getpid())
			_ = file.Close() // the lock is the file's existence, not its content
			return func() { _ = os.Remove(lock) }, nil
		}
		// Windows denies access to a lock that is being removed.
		if !errors.Is(err, fs.ErrExist) && !errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		select {
		case <-time.After(lockRetry):
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-deadline:
			if errors.Is(err, fs.ErrExist) {
				err = fmt.Errorf("it is locked; if DSH is not running, delete %s", lock)
			}
			return nil, err
		}
	}
}
