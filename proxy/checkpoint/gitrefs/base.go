package gitrefs

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

// base is the commit that a turn builds on.
type base struct {
	commit string // "" in a repository without one
	// files is what commit holds, at least at the paths that matter.
	files listing
	// stale lists the paths where it may differ from what the turn found.
	stale []string
	// tracked is sorted. carried has the untracked files that earlier turns wrote.
	tracked []string
	carried map[string]bool
}

// knows reports whether a path belongs in a commit whether or not the turn wrote it.
func (b base) knows(path string) bool {
	_, tracked := slices.BinarySearch(b.tracked, path)
	return tracked || b.carried[path] || !b.lacks(path)
}

func (b base) lacks(path string) bool { return b.files[path] == blob{} }

// findBase goes on from an earlier turn's commit while HEAD stays, and starts
// again from HEAD when it has moved. Either way an earlier commit tells where to
// look, so that only a workspace's first turn reads all its files.
func (b *builder) findBase(ctx context.Context, before checkpoint.Snapshot, changed []string) (base, error) {
	nearest, err := b.nearestLandmark(ctx, before)
	if err != nil {
		return base{}, err
	}
	oldHead, head := b.heads(ctx, nearest, before)
	found := base{commit: head}
	suspects := nearest.changed
	if nearest.commit != "" && oldHead == head {
		found.commit = nearest.commit
	} else if nearest.commit != "" {
		var moved []string
		if moved, found.carried, err = b.followHead(ctx, nearest.commit, oldHead, head); err != nil {
			return base{}, err
		}
		suspects = append(suspects, moved...)
	}

	wanted := slices.Concat(suspects, changed)
	listAll := found.commit != nearest.commit || nearest.commit == "" || b.stagedSince(nearest.start.Finished)
	if listAll {
		wanted = []string{cmp.Or(b.repo.prefix, ".")}
	}
	if found.files, err = b.shop.list(ctx, found.commit, wanted); err != nil {
		return base{}, err
	}
	// A large index takes longer to read than all the rest, and most turns need none of it.
	if listAll || slices.ContainsFunc(wanted, found.lacks) {
		if found.tracked, err = b.repo.Tracked(b.repo.Config()); err != nil {
			return base{}, err
		}
	}
	if listAll {
		suspects = append(suspects, slices.DeleteFunc(slices.Clone(found.tracked), func(path string) bool { return !found.lacks(path) })...)
	}
	if nearest.commit == "" {
		unlike, err := b.unlike(ctx, before, found.files)
		if err != nil {
			return base{}, err
		}
		suspects = append(suspects, unlike...)
	}
	found.stale = slices.DeleteFunc(suspects, func(path string) bool {
		return !strings.HasPrefix(path, b.repo.prefix) || !found.knows(path)
	})
	return found, nil
}

// heads returns the HEAD that a landmark descends from, and the one that the turn
// began on. Snapshots cannot read a reftable, so there today's HEAD has to do.
func (b *builder) heads(ctx context.Context, from landmark, before checkpoint.Snapshot) (oldHead, head string) {
	if _, ok := b.repo.refs.(refTables); !ok {
		return from.start.Head.Commit, before.Head.Commit
	}
	// Either fails when there is no such commit.
	head, _ = b.repo.ask(ctx, "rev-parse", "--verify", "HEAD")
	head = strings.TrimSpace(head)
	oldHead, _ = b.shop.git(ctx, "", "merge-base", from.commit, head)
	return strings.TrimSpace(oldHead), head
}

// followHead lists where a new HEAD differs from a landmark, and which files the
// landmark added to the HEAD of its own time.
func (b *builder) followHead(ctx context.Context, landmark, oldHead, head string) (moved []string, added map[string]bool, err error) {
	emptyTree := b.objectID("tree", nil)
	toHead, err := b.shop.differences(ctx, landmark, cmp.Or(head, emptyTree))
	if err != nil {
		return nil, nil, err
	}
	fromOldHead, err := b.shop.differences(ctx, cmp.Or(oldHead, emptyTree), landmark)
	added = map[string]bool{}
	for path, status := range fromOldHead {
		added[path] = status == "A"
	}
	return slices.Collect(maps.Keys(toHead)), added, err
}

// stagedSince reports whether git may have begun to track a file since some time.
func (b *builder) stagedSince(since time.Time) bool {
	const coarsestClock = 2 * time.Second
	info, err := os.Stat(b.repo.IndexPath())
	return err == nil && info.ModTime().Add(coarsestClock).After(since)
}
