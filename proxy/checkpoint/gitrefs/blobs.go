package gitrefs

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/tree"
)

// maxFileSize keeps data sets and build products from bloating the repository.
const maxFileSize = 10 << 20

// edits returns what makes files agree with a snapshot at some paths. What may
// not enter a commit stays as it is in files.
func (b *builder) edits(ctx context.Context, snapshot checkpoint.Snapshot, paths []string, files listing) (listing, error) {
	edits, entries := listing{}, map[string]checkpoint.Entry{}
	var data bytes.Buffer
	for _, path := range paths {
		if entry, _ := b.indexEntry(path); entry.Frozen {
			continue
		}
		entry, err := b.find(snapshot, path)
		if err != nil {
			return nil, err
		}
		if isGone(entry, files[path]) {
			edits[path] = blob{}
		}
		if !fitsCommit(entry) {
			continue
		}
		data.Reset()
		if err := b.content.Copy(&data, entry); err != nil {
			return nil, err
		}
		if !b.holds(files[path], entry, data.Bytes()) {
			entries[path] = entry
		}
	}
	if len(entries) == 0 {
		return edits, nil
	}
	stored, err := b.store(ctx, snapshot, entries, files)
	for path, file := range stored {
		if file != files[path] {
			edits[path] = file
		}
	}
	return edits, err
}

func fitsCommit(entry checkpoint.Entry) bool { return entry.HasContent() && entry.Size <= maxFileSize }

func isGone(entry checkpoint.Entry, file blob) bool {
	return file != blob{} && (entry.Kind == tree.Absent || entry.Kind == tree.Folder && file.mode != modeSubmodule)
}

// store makes blobs of files from a snapshot. Most go in as they are. Those that
// git might convert are left to git.
func (b *builder) store(ctx context.Context, snapshot checkpoint.Snapshot, entries map[string]checkpoint.Entry, previous listing) (listing, error) {
	paths := slices.Sorted(maps.Keys(entries))
	shop, err := b.withRules(snapshot, ".gitattributes", paths)
	if err != nil {
		return nil, err
	}
	rewritten, err := b.checkAttributes(ctx, shop, paths)
	if err != nil {
		return nil, err
	}
	stored, toConvert := listing{}, listing{}
	var data bytes.Buffer
	for _, path := range paths {
		if b.filtered[path] {
			continue
		}
		entry, old := entries[path], previous[path]
		data.Reset()
		if err := b.content.Copy(&data, entry); err != nil {
			return nil, err
		}
		mode := b.mode(entry, old)
		if mode == modeSymlink || !rewritten[path] && !bytes.Contains(data.Bytes(), []byte("\r\n")) {
			stored[path], err = blob{mode, b.objectID("blob", data.Bytes())}, b.shop.addBlob(data.Bytes())
		} else {
			toConvert[path], err = blob{mode, cmp.Or(old.id, b.objectID("blob", nil))}, writeNew(filepath.Join(shop.dir, path), data.Bytes())
		}
		if err != nil {
			return nil, err
		}
	}
	converted, err := shop.add(ctx, toConvert)
	maps.Copy(stored, converted)
	return stored, err
}

func (b *builder) mode(entry checkpoint.Entry, old blob) string {
	switch {
	case entry.Kind == tree.Symlink, !b.shop.symlinks && old.mode == modeSymlink:
		return modeSymlink
	case b.shop.fileMode && entry.Mode&0o100 != 0, !b.shop.fileMode && old.mode == modeExecutable:
		return modeExecutable
	}
	return modeFile
}

// unlike lists the files that may differ in a snapshot. It spares git the many
// that are the same, or the same but for the line ends of a checkout on Windows.
func (b *builder) unlike(ctx context.Context, snapshot checkpoint.Snapshot, files listing) (paths []string, err error) {
	var data bytes.Buffer
	for _, path := range slices.Sorted(maps.Keys(files)) {
		entry, err := b.find(snapshot, path)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		file := files[path]
		differs := isGone(entry, file)
		if fitsCommit(entry) {
			data.Reset()
			if err := b.content.Copy(&data, entry); err != nil {
				return nil, err
			}
			differs = !b.holds(file, entry, data.Bytes()) && !b.holds(file, entry, bytes.ReplaceAll(data.Bytes(), []byte("\r\n"), []byte("\n")))
		}
		if differs {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func (b *builder) holds(file blob, entry checkpoint.Entry, data []byte) bool {
	return file.mode == b.mode(entry, file) && file.id == b.objectID("blob", data)
}

func (b *builder) objectID(kind string, data []byte) string {
	hash := sha1.New()
	if b.shop.sha256 {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "%s %d\x00", kind, len(data))
	hash.Write(data)
	return hex.EncodeToString(hash.Sum(nil))
}
