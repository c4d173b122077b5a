// Package settings reads and changes the user's two settings files: DSH's
// settings.yaml and a workspace's .dsh-rollback/config.json. Both belong to
// the user, so a change touches only the bytes that it must, and a file that
// cannot be read is never written.
package settings

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
)

var (
	// ErrConflict means that the setting changed after the caller read it.
	ErrConflict = errors.New("the setting has changed since it was read")
	// ErrUnreadable means that the file exists but cannot be understood.
	ErrUnreadable = errors.New("cannot read the settings")
	// ErrWrite means that the change was not made. The file is as it was.
	ErrWrite = errors.New("cannot write the settings")
)

// maxFileSize is far above any settings file that a person or DSH writes.
const maxFileSize = 1 << 20

// readFile returns a settings file's bytes. An absent file is an empty one.
func readFile(folder fs.FS, name string) ([]byte, error) {
	// Checked before opening, which would block on a named pipe.
	info, err := fs.Stat(folder, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	}
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(content) > maxFileSize {
		return nil, fmt.Errorf("larger than %d MiB", maxFileSize>>20)
	}
	return content, err
}

func fileError(kind error, path string, cause error) error {
	return fmt.Errorf("%w: %s: %w", kind, path, cause)
}

// splice replaces the bytes from start to end with text.
type splice struct {
	start, end int
	text       string
}

func (s splice) apply(content []byte) []byte {
	return slices.Concat(content[:s.start], []byte(s.text), content[s.end:])
}
