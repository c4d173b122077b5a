package checkpoint

import (
	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/tree"
)

// A folder such as build/ is entered only while git tracks something in it. So
// deleting its last tracked file can hide that very deletion from the snapshots.

// findHiddenDeletions gives a fate to each file that is gone from a folder which
// went out of scope. When it went is not known, so the user is asked.
func (h *history) findHiddenDeletions(change tree.Change, source pack.Hash) error {
	return h.trees.Walk(change.Path, change.Old, func(path string, entry Entry) (bool, error) {
		if f := h.fates[path]; (f == nil || f.origin == OriginOutside) && entry.HasContent() && h.isAbsent(path) {
			h.fates[path] = &fate{origin: OriginBoth, target: entry, source: source}
		}
		return true, nil
	})
}

// hiddenTargets lists the files that could be brought back, if the present were
// captured with a look at their paths. Nothing is there, so that stores nothing.
func (h *history) hiddenTargets() (paths []string) {
	for path, reason := range h.unknown {
		if f := h.fates[path]; reason == tree.Ignored && f != nil && f.origin != OriginOutside && f.target.HasContent() && h.isAbsent(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (h *history) isAbsent(path string) bool {
	dir, name, err := h.disk.Parent(path)
	if err == nil {
		_, err = dir.Stat(name)
	}
	return disk.IsGone(err)
}
