package tree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dsh-rollback/proxy/checkpoint/pack"
)

// maxCachedChildren bounds a Reader's memory to about 10 MB.
const maxCachedChildren = 100_000

// Reader reads folders for one operation, and remembers the latest. It is not
// safe for concurrent use.
type Reader struct {
	Objects *pack.Reader

	ctx      context.Context
	listings map[pack.Hash][]Child
	cached   int
}

// NewReader returns a Reader that fails once ctx is done.
func NewReader(ctx context.Context, objects *pack.Reader) *Reader {
	return &Reader{Objects: objects, ctx: ctx, listings: map[pack.Hash][]Child{}}
}

// Root is the entry of the folder at the top of a snapshot.
func Root(hash pack.Hash) Entry { return Entry{Kind: Folder, Hash: hash} }

// Children lists a folder; any other entry has none. The result is shared.
func (r *Reader) Children(folder Entry) ([]Child, error) {
	if folder.Kind != Folder {
		return nil, nil
	}
	if children, ok := r.listings[folder.Hash]; ok {
		return children, nil
	}
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	data, err := r.Objects.Get(nil, folder.Hash)
	if err != nil {
		return nil, err
	}
	children, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%w: folder %.6x: %w", pack.ErrMissing, folder.Hash, err)
	}
	// A few listings stay whatever their size: one lookup needs them together.
	if r.cached += len(children); r.cached > maxCachedChildren && len(r.listings) > 16 {
		clear(r.listings)
		r.cached = len(children)
	}
	r.listings[folder.Hash] = children
	return children, nil
}

// Find returns the state of a path. Below an Unknown entry all is Unknown.
func (r *Reader) Find(root pack.Hash, path string) (Entry, error) {
	entry := Root(root)
	for name := range strings.SplitSeq(path, "/") {
		if entry.Kind == Unknown {
			break
		}
		children, err := r.Children(entry)
		if err != nil {
			return Entry{}, err
		}
		entry = childNamed(children, name)
	}
	return entry, nil
}

func childNamed(children []Child, name string) Entry {
	i, found := slices.BinarySearchFunc(children, name, func(child Child, name string) int { return strings.Compare(child.Name, name) })
	if !found {
		return Entry{}
	}
	return children[i].Entry
}

// Walk visits everything below a folder, parents first. visit says whether to
// go into a folder.
func (r *Reader) Walk(path string, folder Entry, visit func(path string, entry Entry) (bool, error)) error {
	children, err := r.Children(folder)
	if err != nil {
		return err
	}
	for _, child := range children {
		childPath := Join(path, child.Name)
		enter, err := visit(childPath, child.Entry)
		if err == nil && enter {
			err = r.Walk(childPath, child.Entry, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
