package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/tree"
)

// pathFilter holds the files and folders that the user named. An empty one lets everything pass.
type pathFilter map[string]bool

// parsePaths reads paths as the shell does, from the command's folder.
func (in *invocation) parsePaths(workspace *checkpoint.Workspace, args []string) (pathFilter, error) {
	folder, err := in.folder()
	if err != nil {
		return nil, err
	}
	filter := pathFilter{}
	for _, arg := range args {
		path := filepath.Join(folder, arg)
		if filepath.IsAbs(arg) {
			path = resolveFolders(filepath.Clean(arg))
		}
		relative, inside := below(workspace.Dir(), path)
		if !inside || arg == "" {
			return nil, fmt.Errorf("%q is not a path in the workspace %s", arg, workspace.Dir())
		}
		filter[relative] = true
	}
	if filter[""] {
		return nil, nil
	}
	return filter, nil
}

// resolveFolders follows the links that lead to a path, which itself may be gone or a link.
func resolveFolders(path string) string {
	parent := filepath.Dir(path)
	resolved, err := filepath.EvalSymlinks(parent)
	if err != nil && parent != path {
		resolved = resolveFolders(parent)
	}
	return filepath.Join(resolved, filepath.Base(path))
}

// passes also lets through a file that stands where a named path needs a folder.
func (f pathFilter) passes(change checkpoint.Change) bool {
	if len(f) == 0 || f[change.RawPath] {
		return true
	}
	for folder := range tree.Ancestors(change.RawPath) {
		if f[folder] {
			return true
		}
	}
	if change.Old.HasContent() && change.New.Kind == tree.Folder {
		for path := range f {
			if strings.HasPrefix(path, change.RawPath+"/") {
				return true
			}
		}
	}
	return false
}

// check refuses a path about which two checkpoints can say nothing, so that a
// typing slip is not taken for an unchanged file.
func (f pathFilter) check(ctx context.Context, workspace *checkpoint.Workspace, ids ...checkpoint.ID) (err error) {
	snapshots := make([]checkpoint.Snapshot, len(ids))
	for i, id := range ids {
		if snapshots[i], err = workspace.Snapshot(id); err != nil {
			return err
		}
	}
	return workspace.Browse(ctx, func(content checkpoint.Content) error {
		for _, path := range slices.Sorted(maps.Keys(f)) {
			exists := false
			for _, snapshot := range snapshots {
				entry, err := content.Find(snapshot, path)
				if err != nil {
					return err
				}
				if entry.Kind == tree.Unknown {
					return fmt.Errorf("%q is out of the checkpoints' scope: %s", path, entry.Reason)
				}
				exists = exists || entry.Kind != tree.Absent
			}
			if !exists {
				return fmt.Errorf("%s has no %q, then or now", workspace.Dir(), path)
			}
		}
		return nil
	})
}
