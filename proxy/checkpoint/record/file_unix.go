//go:build unix

package record

import (
	"errors"
	"os"
	"syscall"
)

// SyncDir makes a folder's new names durable.
func SyncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	err = dir.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		err = nil // Network file systems often cannot.
	}
	return errors.Join(err, dir.Close())
}

// RetryLocked runs change. Only Windows refuses to move a file that is open.
func RetryLocked(change func() error) error { return change() }
