package record

import (
	"errors"
	"time"

	"golang.org/x/sys/windows"
)

// SyncDir does nothing: Windows cannot flush a folder, and NTFS journals names.
func SyncDir(string) error { return nil }

// RetryLocked runs change, for about a second if the file is in use. Virus
// scanners and indexers hold every new file open for a moment.
func RetryLocked(change func() error) error {
	for pause := time.Millisecond; ; pause *= 2 {
		err := change()
		locked := errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
		if !locked || pause > 600*time.Millisecond {
			return err
		}
		time.Sleep(pause)
	}
}
