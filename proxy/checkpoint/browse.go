package checkpoint

import (
	"context"
	"io"

	"dsh-rollback/proxy/checkpoint/tree"
)

// Entry is the state of one path in a snapshot. Equal entries have equal content.
type Entry = tree.Entry

// Content reads the content of entries, until the function that was given it returns.
type Content struct{ trees *tree.Reader }

// Copy streams a file's bytes, or a symlink's target.
func (c Content) Copy(to io.Writer, entry Entry) error {
	return tree.WriteContent(to, c.trees.Objects, entry)
}

// Find returns the state of a path, given as on disk, in a snapshot.
func (c Content) Find(snapshot Snapshot, rawPath string) (Entry, error) {
	return c.trees.Find(snapshot.tree, rawPath)
}

// Walk visits a snapshot's entries, parents first and in byte order of name,
// with paths as on disk. visit says whether to go into a folder.
func (c Content) Walk(snapshot Snapshot, visit func(rawPath string, entry Entry) (enter bool, err error)) error {
	return c.trees.Walk("", tree.Root(snapshot.tree), visit)
}

// Browse lets look read stored snapshots. It blocks no capture.
func (w *Workspace) Browse(ctx context.Context, look func(Content) error) error {
	return w.read(ctx, func(trees *tree.Reader) error { return look(Content{trees}) })
}
