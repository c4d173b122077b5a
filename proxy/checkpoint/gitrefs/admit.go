package gitrefs

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/tree"
)

// admit lists those of a turn's changes that its commit shows. A file that git
// does not know stays out if the turn deleted it, since there is no call to
// publish what it held, if it belongs to a repository further down, or if git
// ignores it.
func (b *builder) admit(ctx context.Context, base base, changes []checkpoint.Change, before, after checkpoint.Snapshot) ([]string, error) {
	var known, untracked []string
	for _, change := range changes {
		path := b.gitPath(change.RawPath)
		if b.knows(base, path) {
			known = append(known, path)
		} else if change.New.HasContent() {
			nested, err := b.isNested(change.RawPath, before, after)
			if err != nil {
				return nil, err
			}
			if !nested {
				untracked = append(untracked, path)
			}
		}
	}
	untracked, err := b.withoutIgnored(ctx, after, untracked)
	return slices.Sorted(slices.Values(append(known, untracked...))), err
}

func (b *builder) isNested(rawPath string, snapshots ...checkpoint.Snapshot) (bool, error) {
	for folder := range tree.Ancestors(rawPath) {
		for _, snapshot := range snapshots {
			if entry, err := b.content.Find(snapshot, folder+"/.git"); err != nil || entry.Kind != tree.Absent {
				return true, err
			}
		}
	}
	return false, nil
}

// withoutIgnored leaves the last word to git. Checkpoints hold some of what it
// ignores, such as a whole workspace that its repository disowns.
func (b *builder) withoutIgnored(ctx context.Context, snapshot checkpoint.Snapshot, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	shop, err := b.withRules(snapshot, ".gitignore", paths)
	if err != nil {
		return nil, err
	}
	// check-ignore refuses literal pathspecs. After "./", a colon starts no magic.
	shop.env = append(shop.env, "GIT_LITERAL_PATHSPECS=0")
	input := "./" + strings.Join(paths, "\x00./") + "\x00"
	output, err := shop.git(ctx, input, "check-ignore", "--no-index", "-z", "--stdin")
	if failed := new(exec.ExitError); errors.As(err, &failed) && failed.ExitCode() == 1 {
		return paths, nil // None is ignored.
	}
	ignored := map[string]bool{}
	for _, path := range records(output) {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	return slices.DeleteFunc(paths, func(path string) bool { return ignored[path] }), err
}
