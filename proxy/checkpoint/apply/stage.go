package apply

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/tree"
)

var errReadBack = errors.New("the disk did not return what was written")

// write makes a file or symlink from the store.
func (w worker) write(dir *disk.Dir, name string, entry tree.Entry) error {
	if entry.Kind == tree.Symlink {
		var target strings.Builder
		if err := tree.WriteContent(&target, w.objects, entry); err != nil {
			return err
		}
		if err := dir.Symlink(target.String(), name); err != nil {
			return err
		}
		if made, _ := dir.Stat(name); made.Kind != tree.Symlink {
			return errReadBack
		}
		return nil
	}
	file, err := dir.Create(name)
	if err != nil {
		return err
	}
	if err = tree.WriteContent(&checkedWriter{file: file, room: w.room}, w.objects, entry); err == nil {
		err = file.Chmod(entry.Mode)
	}
	return errors.Join(err, file.Close())
}

// checkedWriter reads back what it writes.
type checkedWriter struct {
	file   disk.File
	offset int64
	room   *[]byte
}

func (c *checkedWriter) Write(data []byte) (int, error) {
	n, err := c.file.Write(data)
	if err != nil {
		return n, err
	}
	*c.room = slices.Grow((*c.room)[:0], n)[:n]
	if _, err = c.file.ReadAt(*c.room, c.offset); err == nil && !bytes.Equal(*c.room, data) {
		err = errReadBack
	}
	c.offset += int64(n)
	return n, err
}
