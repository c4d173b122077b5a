package gitrefs

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/gitrepo"
	"dsh-rollback/proxy/checkpoint/tree"
)

const attributesFile = ".gitattributes"

// unfiltered leaves out the paths with a filter attribute, now or in an earlier
// call. Their filter is not run, and without it they would enter git in the
// clear (git-crypt) or in full (LFS). It gives the workshop's work tree the
// attribute files that apply to the paths.
func (b *builder) unfiltered(ctx context.Context, shop *workshop, snapshot checkpoint.Snapshot, paths []string) ([]string, error) {
	sources := map[string]bool{attributesFile: true}
	for _, path := range paths {
		for folder := range tree.Ancestors(path) {
			sources[tree.Join(folder, attributesFile)] = true
		}
	}
	for source := range sources {
		rules, err := b.readAttributes(snapshot, source)
		if err == nil && len(rules) > 0 {
			err = writeNew(filepath.Join(shop.dir, source), rules)
		}
		if err != nil {
			return nil, err
		}
	}
	output, err := shop.git(ctx, terminated(paths), "check-attr", "-z", "--stdin", "filter")
	for answer := range slices.Chunk(records(output), 3) {
		if path, value := answer[0], answer[2]; value != "unspecified" && value != "unset" {
			b.filtered[path] = true
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return b.filtered[path] }), err
}

// readAttributes turns to the disk only for a file that the snapshot knows nothing of.
func (b *builder) readAttributes(snapshot checkpoint.Snapshot, path string) ([]byte, error) {
	if strings.HasPrefix(path, b.repo.prefix) {
		entry, err := b.find(snapshot, path)
		if err != nil || entry.Kind != tree.Unknown {
			var rules bytes.Buffer
			if entry.Kind == tree.File {
				err = b.content.Copy(&rules, entry)
			}
			return rules.Bytes(), err
		}
	}
	return gitrepo.ReadFile(filepath.Join(b.repo.WorkTree, path)), nil
}
