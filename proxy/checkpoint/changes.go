package checkpoint

import (
	"cmp"
	"context"
	"slices"

	"dsh-rollback/proxy/checkpoint/tree"
)

// Action is what a change does to its path.
type Action string

// The actions.
const (
	ActionModify Action = "modify"
	ActionCreate Action = "create"
	ActionDelete Action = "delete"
)

// Change is a path in two states.
type Change struct {
	// Path is always valid UTF-8, and names one path only.
	Path   string
	Action Action
	// RawPath is the path as on disk.
	RawPath  string
	Old, New Entry
}

func newChange(change tree.Change) Change {
	action := ActionModify
	if change.Old.Kind == tree.Absent {
		action = ActionCreate
	} else if change.New.Kind == tree.Absent {
		action = ActionDelete
	}
	return Change{textPath(change.Path), action, change.Path, change.Old, change.New}
}

// isWholeFolder reports whether a change only makes or removes a folder.
func (c Change) isWholeFolder() bool {
	return c.Action != ActionModify && (c.Old.Kind == tree.Folder || c.New.Kind == tree.Folder)
}

// Changes lists, by path, what differs between two snapshots. It leaves out a
// path that either did not capture, and a folder that comes or goes with its files.
func (w *Workspace) Changes(ctx context.Context, from, to ID) (changes []Change, err error) {
	before, err := w.Snapshot(from)
	if err != nil {
		return nil, err
	}
	after, err := w.Snapshot(to)
	if err != nil {
		return nil, err
	}
	err = w.read(ctx, func(trees *tree.Reader) error {
		differences, err := trees.Compare(before.tree, after.tree)
		changes = listChanges(differences)
		return err
	})
	return changes, err
}

func listChanges(differences []tree.Change) []Change {
	var changes []Change
	hasChildren := map[string]bool{}
	for _, difference := range slices.Backward(differences) {
		folder, _ := tree.Split(difference.Path)
		hasChildren[folder] = true
		if change := newChange(difference); difference.IsKnown() && (!change.isWholeFolder() || !hasChildren[change.RawPath]) {
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes
}
