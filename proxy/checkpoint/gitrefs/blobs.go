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
	"os"
	"path/filepath"
	"slices"
	"strings"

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

func (b *builder) find(snapshot checkpoint.Snapshot, path string) (checkpoint.Entry, error) {
	return b.content.Find(snapshot, strings.TrimPrefix(path, b.repo.prefix))
}

func fitsCommit(entry checkpoint.Entry) bool { return entry.HasContent() && entry.Size <= maxFileSize }

func isGone(entry checkpoint.Entry, file blob) bool {
	return file != blob{} && (entry.Kind == tree.Absent || entry.Kind == tree.Folder && file.mode != modeSubmodule)
}

// store has git add files from a snapshot, so that it treats their line ends and
// encodings as `git add` would. That depends on what the index held before.
func (b *builder) store(ctx context.Context, snapshot checkpoint.Snapshot, entries map[string]checkpoint.Entry, previous listing) (listing, error) {
	workTree, err := os.MkdirTemp(b.shop.dir, "files")
	if err != nil {
		return nil, err
	}
	shop := b.shop.at(workTree)
	paths, err := b.unfiltered(ctx, shop, snapshot, slices.Sorted(maps.Keys(entries)))
	if err != nil {
		return nil, err
	}
	var index strings.Builder
	var data bytes.Buffer
	for _, path := range paths {
		data.Reset()
		if err := b.content.Copy(&data, entries[path]); err != nil {
			return nil, err
		}
		if err := writeNew(filepath.Join(workTree, path), data.Bytes()); err != nil {
			return nil, err
		}
		old := previous[path]
		if old.id == "" || old.mode == modeSubmodule {
			old.id = b.objectID("blob", nil)
		}
		fmt.Fprintf(&index, "%s %s\t%s\x00", b.mode(entries[path], old), old.id, path)
	}
	if _, err := shop.git(ctx, index.String(), "update-index", "-z", "--index-info"); err != nil {
		return nil, err
	}
	if _, err := shop.git(ctx, terminated(paths), "update-index", "-z", "--stdin"); err != nil {
		return nil, err
	}
	output, err := shop.git(ctx, "", "ls-files", "-z", "--stage")
	return parseListing(output, 1), err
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
		differs := isGone(entry, file) && !b.shop.sparse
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
