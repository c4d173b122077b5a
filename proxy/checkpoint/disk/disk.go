// Package disk reaches into a workspace through open folders, one name at a
// time, so that no symlink is ever followed and no path is too long.
package disk

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"dsh-rollback/proxy/checkpoint/tree"
)

// ErrWrongKind means that a path is not the file or folder it was a moment ago.
var ErrWrongKind = errors.New("not the expected kind of file")

// IsGone reports whether an error says that what was looked for is not there.
func IsGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrWrongKind) }

// Info is what the file system says of a path. Special files are tree.Unknown.
type Info struct {
	Kind              tree.Kind
	Mode              uint16
	Device            uint32
	Inode             uint64
	Size              int64
	Modified, Changed int64 // nanoseconds; a program cannot set Changed
}

// Age says how long a file has been as it is, under any name.
type Age struct {
	// Since is the later of its birth and its last write, in nanoseconds.
	Since int64
	// Certain means that no program can have set that time back.
	Certain bool
	// Linked means that the file has other names.
	Linked bool
}

// Cursor opens folders by path. It keeps the last one and its parents open,
// which makes visits in sorted order cheap.
type Cursor struct {
	names []string
	dirs  []*Dir // the root, then one for each name
}

// NewCursor starts at root, which stays the caller's to close.
func NewCursor(root *Dir) *Cursor { return &Cursor{dirs: []*Dir{root}} }

// Folder opens a folder. The result is valid until the cursor's next use.
func (c *Cursor) Folder(path string) (*Dir, error) {
	depth := 0
	for name := range strings.SplitSeq(path, "/") {
		if name == "" {
			break
		}
		if depth == len(c.names) || c.names[depth] != name {
			c.climbTo(depth)
			dir, err := c.dirs[depth].OpenDir(name)
			if err != nil {
				return nil, err
			}
			c.names, c.dirs = append(c.names, name), append(c.dirs, dir)
		}
		depth++
	}
	c.climbTo(depth)
	return c.dirs[depth], nil
}

// Parent opens the folder that holds path, and returns path's name in it.
func (c *Cursor) Parent(path string) (*Dir, string, error) {
	folder, name := tree.Split(path)
	dir, err := c.Folder(folder)
	return dir, name, err
}

// Close closes what the cursor opened.
func (c *Cursor) Close() { c.climbTo(0) }

func (c *Cursor) climbTo(depth int) {
	for _, dir := range c.dirs[depth+1:] {
		dir.Close()
	}
	c.names, c.dirs = c.names[:depth], c.dirs[:depth+1]
}

// Workers is how many goroutines work on the disk at once: more than there are
// cores, to cover waits, but few enough to bound memory.
func Workers() int { return min(2*runtime.GOMAXPROCS(0), 16) }

// Each runs job for 0 to n-1 in parallel, until one fails. Neighbours go to the
// same worker, since they tend to share a folder.
func Each(ctx context.Context, n int, newWorker func() (job func(i int) error, done func())) error {
	batch := min(max(n/(8*Workers()), 1), 64)
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(Workers(), n) {
		group.Go(func() error {
			job, done := newWorker()
			defer done()
			for {
				start := int(next.Add(int64(batch))) - batch
				if start >= n {
					return nil
				}
				for i := start; i < min(start+batch, n); i++ {
					if err := ctx.Err(); err != nil {
						return err
					}
					if err := job(i); err != nil {
						return err
					}
				}
			}
		})
	}
	return group.Wait()
}
