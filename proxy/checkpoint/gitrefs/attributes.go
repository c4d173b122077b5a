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

// checkAttributes gives the workshop's work tree the attribute files that apply
// to some paths. It notes the paths that are filtered, and returns those that
// git rewrites by itself, line ends aside.
func (b *builder) checkAttributes(ctx context.Context, shop *workshop, snapshot checkpoint.Snapshot, paths []string) (rewritten map[string]bool, err error) {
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
	output, err := shop.git(ctx, terminated(paths), "check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding")
	rewritten = map[string]bool{}
	for answer := range slices.Chunk(records(output), 3) {
		switch path, attribute, value := answer[0], answer[1], answer[2]; {
		case value == "unspecified" || value == "unset":
		case attribute == "filter":
			b.filtered[path] = true
		default:
			rewritten[path] = true
		}
	}
	return rewritten, err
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
