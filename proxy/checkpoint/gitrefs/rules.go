package gitrefs

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/gitrepo"
	"dsh-rollback/proxy/checkpoint/tree"
)

// withRules returns the workshop with a new work tree, which holds the rule files
// of one name (.gitignore or .gitattributes) that apply to some paths.
func (b *builder) withRules(snapshot checkpoint.Snapshot, name string, paths []string) (*workshop, error) {
	workTree, err := os.MkdirTemp(b.shop.dir, "files")
	if err != nil {
		return nil, err
	}
	sources := map[string]bool{name: true}
	for _, path := range paths {
		for folder := range tree.Ancestors(path) {
			sources[tree.Join(folder, name)] = true
		}
	}
	for source := range sources {
		rules, err := b.readRules(snapshot, source)
		if err == nil && len(rules) > 0 {
			err = writeNew(filepath.Join(workTree, source), rules)
		}
		if err != nil {
			return nil, err
		}
	}
	return b.shop.at(workTree), nil
}

// checkAttributes notes the paths that are filtered, and returns those that git
// rewrites by itself, line ends aside.
func (b *builder) checkAttributes(ctx context.Context, shop *workshop, paths []string) (rewritten map[string]bool, err error) {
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

// readRules turns to the disk only for a file that the snapshot knows nothing of.
func (b *builder) readRules(snapshot checkpoint.Snapshot, path string) ([]byte, error) {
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
