package scan

import (
	"errors"
	"slices"

	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/record"
	"dsh-rollback/proxy/checkpoint/tree"
)

// unreadFile is a file or symlink that is new, or may have changed.
type unreadFile struct {
	*item
	folderPath  string
	earlierSize int64
	stamp       stamp
}

func (r *run) readAll(root *disk.Dir) error {
	unread := slices.DeleteFunc(r.unread, func(file unreadFile) bool { return file.skip != 0 })
	r.unsaved += len(unread)
	return disk.Each(r.ctx, len(unread), func() (func(int) error, func()) {
		cursor := disk.NewCursor(root)
		return func(i int) error { return r.read(cursor, unread[i]) }, cursor.Close
	})
}

func (r *run) read(cursor *disk.Cursor, file unreadFile) error {
	defer r.count(1)
	dir, err := cursor.Folder(file.folderPath)
	if err != nil {
		file.skip = tree.Unreadable
		return nil //nolint:nilerr // One folder must not cost the whole checkpoint.
	}
	var similar []pack.Hash
	if r.objects.Has(file.hash) {
		similar, _ = tree.Chunks(r.objects.Reader, tree.Entry{Hash: file.hash, Size: file.earlierSize})
	}
	reading, err := dir.Read(file.name, file.kind, r.Limits.FileSize, r.objects.Put, similar)
	if err == nil && reading.Torn {
		// A file that is written all the time is kept as the second reading found it.
		reading, err = dir.Read(file.name, file.kind, r.Limits.FileSize, r.objects.Put, similar)
		file.stamp = stamp{}
	}
	if errors.As(err, new(tree.ReadError)) {
		file.skip = tree.Unreadable
		return nil
	}
	if err == nil {
		file.skip, file.hash, file.size, file.mode = reading.Reason, reading.Hash, reading.Size, reading.Mode
		if file.skip == 0 {
			file.read = file.stamp
		}
	}
	return err
}

// entry lacks a folder's hash, which is known only once the folder is stored.
func (it *item) entry() tree.Entry {
	switch {
	case it.skip != 0:
		return tree.Entry{Kind: tree.Unknown, Reason: it.skip}
	case it.kind == tree.Folder:
		return tree.Entry{Kind: tree.Folder, Mode: it.mode}
	}
	return tree.Entry{Kind: it.kind, Mode: it.mode, Size: it.size, Hash: it.hash}
}

// store writes the listings that have changed, children first.
func (r *run) store(f *folder, path string, result *Result) error {
	for i := range f.items {
		switch it := &f.items[i]; {
		case it.skip != 0:
			result.Skipped[tree.Join(path, it.name)] = it.skip
			it.folder, it.read = nil, stamp{} // Its content may be pruned before it is back in scope.
		case it.kind == tree.Folder:
			before := it.folder.hash
			err := r.store(it.folder, tree.Join(path, it.name), result)
			if f.stale = f.stale || it.folder.hash != before; err != nil {
				f.stale = true
				return err
			}
		default:
			result.Files++
		}
	}
	if !f.stale && r.objects.Has(f.hash) {
		return nil
	}
	var listing record.Encoder
	for i := range f.items {
		child := tree.Child{Name: f.items[i].name, Entry: f.items[i].entry()}
		if child.Kind == tree.Folder {
			child.Hash = f.items[i].folder.hash
		}
		tree.Append(&listing, child)
	}
	hash, err := r.objects.Put(listing, f.hash)
	if err == nil {
		f.hash, f.stale = hash, false
	}
	return err
}
