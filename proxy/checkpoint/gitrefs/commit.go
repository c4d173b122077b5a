package gitrefs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"

	"golang.org/x/text/unicode/norm"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/gitrepo"
)

const outsideMessage = "changes outside turns"

// builder makes the commit of one turn. Its paths start at the top of the work tree.
type builder struct {
	workspace *checkpoint.Workspace
	content   checkpoint.Content
	repo      *repository
	shop      *workshop
	recent    []publishedTurn // newest first
	index     []gitrepo.IndexEntry
	// filtered has the paths with a filter attribute, before the turn or after.
	// With no filter run, they would enter in the clear (git-crypt) or in full (LFS).
	filtered map[string]bool
}

// Commit publishes a turn and waits for it. Outside a repository it does
// nothing. Without git it fails with exec.ErrNotFound.
func Commit(ctx context.Context, workspace *checkpoint.Workspace, span checkpoint.Span, seq int64) error {
	if _, err := exec.LookPath("git"); err != nil {
		return err
	}
	repo, err := openRepository(workspace)
	if errors.Is(err, errNoRepository) {
		return nil
	}
	if err != nil {
		return err
	}
	defer repo.root.Close()
	b := &builder{workspace: workspace, repo: repo, filtered: map[string]bool{}}
	if b.recent, err = recentTurns(workspace); err != nil {
		return err
	}
	if slices.ContainsFunc(b.recent, func(turn publishedTurn) bool { return turn.Key == span.Key }) {
		return nil
	}
	if b.shop, err = openWorkshop(ctx, repo); err != nil {
		return err
	}
	defer b.shop.close()
	if b.shop.precompose {
		repo.prefix = norm.NFC.String(repo.prefix)
	}

	if b.index, err = repo.Index(gitrepo.Config{SHA256: b.shop.sha256}); err != nil {
		return err
	}
	var commit string
	err = workspace.Browse(ctx, func(content checkpoint.Content) (err error) {
		b.content = content
		commit, err = b.build(ctx, span, fmt.Sprint("rollback checkpoint ", seq))
		return err
	})
	if err == nil {
		err = b.shop.deliver(ctx, repo)
	}
	if err != nil {
		return err
	}
	return repo.refs.set(ctx, RefName(workspace, span), commit)
}

// build makes the turn's commit, on a parent that holds the files as the turn
// found them. If there is no such commit yet, it makes that one first.
func (b *builder) build(ctx context.Context, span checkpoint.Span, message string) (string, error) {
	before, err := b.workspace.Snapshot(span.Before)
	if err != nil {
		return "", err
	}
	after, err := b.workspace.Snapshot(span.After)
	if err != nil {
		return "", err
	}
	changes, err := b.workspace.Changes(ctx, before.ID, after.ID)
	if err != nil {
		return "", err
	}
	base, err := b.findBase(ctx, before, b.pathsOf(changes))
	if err != nil {
		return "", err
	}
	changed, err := b.admit(ctx, base, changes, before, after)
	if err != nil {
		return "", err
	}
	stale := slices.Compact(slices.Sorted(slices.Values(slices.Concat(base.stale, changed))))
	outside, err := b.edits(ctx, before, stale, base.files)
	if err != nil {
		return "", err
	}
	maps.Copy(base.files, outside)
	own, err := b.edits(ctx, after, changed, base.files)
	if err != nil {
		return "", err
	}
	drafts := []draft{{outsideMessage, span.Started, outside}, {message, span.Ended, own}}
	// Even the first turn of an empty repository gets a parent to be compared with.
	if len(outside) == 0 && base.commit != "" {
		drafts = drafts[1:]
	}
	return b.shop.commit(ctx, base.commit, drafts)
}
