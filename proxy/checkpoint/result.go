package checkpoint

import (
	"context"

	"dsh-rollback/proxy/checkpoint/tree"
)

// storeResult stores the snapshot that the restore will lead to.
func (w *Workspace) storeResult(ctx context.Context, rescue Snapshot, plan *Plan, selected []Change) (Snapshot, error) {
	objects, err := w.objects.Writer()
	if err != nil {
		return Snapshot{}, err
	}
	defer objects.Close()
	trees := tree.NewReader(ctx, objects.Reader)
	edits, err := plan.edits(trees, rescue, selected)
	if err != nil {
		return Snapshot{}, err
	}
	result := rescue
	result.ID = newID()
	if result.tree, err = trees.Edit(objects.Put, rescue.tree, edits); err != nil {
		return Snapshot{}, err
	}
	return result, objects.Commit()
}

// edits adds to the selected paths the folders that come or go with them.
func (p *Plan) edits(trees *tree.Reader, rescue Snapshot, selected []Change) (tree.Edits, error) {
	const defaultFolderMode = 0o755
	edits := tree.Edits{}
	needed := map[string]bool{} // for each folder above a path, whether something is put in it
	for _, change := range selected {
		edits[change.RawPath] = change.New
		for folder := range tree.Ancestors(change.RawPath) {
			needed[folder] = needed[folder] || change.New.Kind != tree.Absent
		}
	}
	for folder, isNeeded := range needed {
		present, err := trees.Find(rescue.tree, folder)
		if err != nil {
			return nil, err
		}
		edit, isSelected := edits[folder]
		target, follows := p.folders[folder]
		switch {
		case present.Kind == tree.Folder && !isSelected && follows && target.Kind == tree.Absent:
			edits[folder] = target
		case isNeeded && present.Kind != tree.Folder && edit.Kind == tree.Absent && (isSelected || present.Kind == tree.Absent):
			if target.Kind != tree.Folder {
				target = Entry{Kind: tree.Folder, Mode: defaultFolderMode}
			}
			edits[folder] = target
		}
	}
	return edits, nil
}
