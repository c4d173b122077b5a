package checkpoint

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"dsh-rollback/proxy/checkpoint/tree"
)

// sortedPaths has parents first, and keeps lookups within the folders last read.
func (h *history) sortedPaths() []string { return slices.Sorted(maps.Keys(h.fates)) }

// plan compares each path's target with the present. It returns the changes to
// offer, and the folders that follow from them.
func (h *history) plan(start time.Time) (files []PlannedFile, folders map[string]Entry, err error) {
	paths := h.sortedPaths()
	h.reconcile(paths)
	folders = map[string]Entry{}
	var planned []PlannedFile
	for _, path := range paths {
		f := h.fates[path]
		if f == nil {
			continue
		}
		present, err := h.trees.Find(h.snapshots[""].tree, path)
		if err != nil {
			return nil, nil, err
		}
		change := tree.Change{Path: path, Old: present, New: f.target}
		if present.Same(f.target) {
			continue
		}
		if reason, err := h.obstacle(change); err != nil {
			return nil, nil, err
		} else if reason != 0 {
			h.unknown[path] = reason
			continue
		}
		if f.origin == OriginTurn && !f.left.Same(present) {
			f.origin = OriginBoth
		}
		if err := h.addParents(folders, path, f); err != nil {
			return nil, nil, err
		}
		planned = append(planned, PlannedFile{newChange(change), f.origin})
	}
	h.spareArrivals(planned, start)
	files, err = h.hideFolders(planned, folders)
	slices.SortFunc(files, func(a, b PlannedFile) int { return cmp.Compare(a.Path, b.Path) })
	return files, folders, err
}

// reconcile settles targets from different times that cannot both hold: a file,
// and something below it.
func (h *history) reconcile(paths []string) {
	for _, path := range paths {
		f := h.fates[path]
		if f.target.Kind == tree.Absent {
			continue
		}
		for folder := range tree.Ancestors(path) {
			switch above := h.fates[folder]; {
			case above == nil || !above.target.HasContent():
			case above.origin == OriginOutside:
				delete(h.fates, folder)
			case f.origin == OriginOutside:
				f.target = Entry{}
			default:
				f.target, f.origin = Entry{}, OriginBoth
			}
		}
	}
}

// obstacle says why a change would destroy something that is not saved, if it would.
func (h *history) obstacle(change tree.Change) (tree.Reason, error) {
	if change.Old.Kind == tree.Folder && change.New.HasContent() {
		return h.unknownBelow(change.Old)
	}
	return cmp.Or(change.Old.Reason, change.New.Reason), nil
}

func (h *history) unknownBelow(folder Entry) (reason tree.Reason, err error) {
	err = h.trees.Walk("", folder, func(_ string, entry Entry) (bool, error) {
		reason = cmp.Or(reason, entry.Reason)
		return reason == 0, nil
	})
	if reason == tree.Reserved {
		reason = tree.Ignored // The folder itself is the user's, so it is named.
	}
	return reason, err
}

// addParents notes the modes of the folders that a target was in.
func (h *history) addParents(folders map[string]Entry, path string, f *fate) (err error) {
	if f.target.Kind == tree.Absent {
		return nil
	}
	for folder := range tree.Ancestors(path) {
		if _, noted := folders[folder]; noted {
			break
		}
		if folders[folder], err = h.trees.Find(f.source, folder); err != nil {
			return err
		}
	}
	return nil
}

// hideFolders moves out of the list each folder that comes or goes with files
// that are listed, and are selected or not by default as it would be. It drops a
// folder that cannot go because of what is out of scope in it.
func (h *history) hideFolders(planned []PlannedFile, folders map[string]Entry) ([]PlannedFile, error) {
	type implication struct {
		folder  string
		action  Action
		outside bool
	}
	implied := map[implication]bool{}
	var files []PlannedFile
	for _, file := range slices.Backward(planned) {
		own := implication{file.RawPath, file.Action, file.Origin == OriginOutside}
		if file.isWholeFolder() {
			if implied[own] {
				folders[file.RawPath] = file.New
				continue
			}
			if reason, err := h.unknownBelow(file.Old); err != nil {
				return nil, err
			} else if reason != 0 {
				continue
			}
		}
		files = append(files, file)
		for own.folder = range tree.Ancestors(file.RawPath) {
			implied[own] = true
		}
	}
	return files, nil
}
