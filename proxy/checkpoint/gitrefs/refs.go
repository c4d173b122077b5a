package gitrefs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

// refFolder sets a workspace's refs apart from those of the other subfolders
// and worktrees of its repository.
func refFolder(workspace *checkpoint.Workspace) string {
	return fmt.Sprintf("refs/dsh-rollback/%.4x", sha256.Sum256([]byte(workspace.Dir())))
}

// RefName is the ref of a turn's commit.
func RefName(workspace *checkpoint.Workspace, span checkpoint.Span) string {
	return fmt.Sprintf("%s-turn%d-%.3x", refStart(workspace, span.Started), span.Turn, sha256.Sum256([]byte(span.Key)))
}

// refStart makes names sort by time.
func refStart(workspace *checkpoint.Workspace, started time.Time) string {
	return refFolder(workspace) + "/" + started.UTC().Format("20060102-150405")
}

// A refStore is one of git's ways to keep refs.
type refStore interface {
	// list maps the refs in a folder to their commits. It may leave out those
	// whose names sort before from.
	list(folder, from string) (map[string]string, error)
	set(ctx context.Context, name, commit string) error
	remove(ctx context.Context, names []string) error
}

// List maps the names of a workspace's refs to their commits. It may leave out
// those of the turns that began before since.
func List(workspace *checkpoint.Workspace, since time.Time) (commits map[string]string, err error) {
	err = withRefs(workspace, since, func(_ refStore, found map[string]string) error {
		commits = found
		return nil
	})
	return commits, err
}

// Prune removes the refs of the turns that the store no longer has.
func Prune(ctx context.Context, store *checkpoint.Store) error {
	workspaces, err := store.Workspaces()
	for _, workspace := range workspaces {
		// The refs are read first: a turn is stored before it is published.
		err = errors.Join(err, withRefs(workspace, time.Time{}, func(refs refStore, commits map[string]string) error {
			spans, err := workspace.Spans()
			if err != nil {
				return err
			}
			for _, span := range spans {
				delete(commits, RefName(workspace, span))
			}
			if len(commits) == 0 {
				return nil
			}
			return refs.remove(ctx, slices.Sorted(maps.Keys(commits)))
		}))
	}
	return err
}

// Remove removes all of a workspace's refs.
func Remove(ctx context.Context, workspace *checkpoint.Workspace) error {
	return withRefs(workspace, time.Time{}, func(refs refStore, commits map[string]string) error {
		return refs.remove(ctx, slices.Sorted(maps.Keys(commits)))
	})
}

// withRefs calls use if the workspace has any refs.
func withRefs(workspace *checkpoint.Workspace, since time.Time, use func(refStore, map[string]string) error) error {
	repo, err := openRepository(workspace)
	if errors.Is(err, errNoRepository) || errors.Is(err, errForeign) {
		return nil
	}
	if err != nil {
		return err
	}
	defer repo.root.Close()
	commits, err := repo.refs.list(refFolder(workspace), refStart(workspace, since))
	if err == nil && len(commits) > 0 {
		err = use(repo.refs, commits)
	}
	if err != nil {
		return fmt.Errorf("the git refs of %s: %w", workspace.Dir(), err)
	}
	return nil
}
