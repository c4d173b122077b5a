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
	"dsh-rollback/proxy/checkpoint/gitrepo"
)

// base is the commit that a turn builds on.
type base struct {
	commit string // "" in a repository without one
	// files is what commit holds, at least at the paths that matter.
	files listing
	// stale lists the paths where it may differ from what the turn found.
	stale []string
	// carried has the untracked files that earlier turns wrote.
	carried map[string]bool
}

// knows reports whether a path belongs in a commit whether or not the turn wrote it.
func (b *builder) knows(base base, path string) bool {
	_, tracked := b.indexEntry(path)
	return tracked || base.carried[path] || base.files[path] != blob{}
}

// indexEntry finds a path in git's index, or the folder that stands for it in a sparse one.
func (b *builder) indexEntry(path string) (entry gitrepo.IndexEntry, tracked bool) {
	i, found := slices.BinarySearchFunc(b.index, path, func(entry gitrepo.IndexEntry, path string) int { return strings.Compare(entry.Path, path) })
	if found {
		return b.index[i], true
	}
	if i > 0 && strings.HasSuffix(b.index[i-1].Path, "/") && strings.HasPrefix(path, b.index[i-1].Path) {
		return b.index[i-1], true
	}
	return entry, false
}

// findBase goes on from an earlier turn's commit while HEAD stays, and starts
// again from HEAD when it has moved. Either way an earlier commit tells where to
// look, so that only a workspace's first turn reads all its files.
func (b *builder) findBase(ctx context.Context, before checkpoint.Snapshot, changed []string) (base, error) {
	nearest, err := b.nearestLandmark(ctx, before)
	if err != nil {
		return base{}, err
	}
	oldHead, head := nearest.start.Head.Commit, before.Head.Commit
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
	if listAll {
		for _, entry := range b.index {
			if found.files[entry.Path] == (blob{}) {
				suspects = append(suspects, entry.Path)
			}
		}
	}
	if nearest.commit == "" {
		unlike, err := b.unlike(ctx, before, found.files)
		if err != nil {
			return base{}, err
		}
		suspects = append(suspects, unlike...)
	}
	found.stale = slices.DeleteFunc(suspects, func(path string) bool {
		return !strings.HasPrefix(path, b.repo.prefix) || !b.knows(found, path)
	})
	return found, nil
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
