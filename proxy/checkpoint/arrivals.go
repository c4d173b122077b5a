package checkpoint

import (
	"time"

	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/scan"
	"dsh-rollback/proxy/checkpoint/tree"
)

// spareArrivals finds the files that are older than the intervals which seem to
// have written them. They were moved or mounted there from out of scope, so the
// rewind cannot put them back where they were, and may destroy the only copy.
func (h *history) spareArrivals(planned []PlannedFile, start time.Time) {
	restored := map[pack.Hash]bool{}
	for _, file := range planned {
		if file.Origin != OriginOutside {
			restored[file.New.Hash] = true
		}
	}
	stillNeeded := map[string]bool{}
	for i := range planned {
		file := &planned[i]
		if file.Origin == OriginOutside || file.Old.Kind != tree.File || file.Old.Size == 0 || restored[file.Old.Hash] {
			continue
		}
		switch older, certain := h.isOlder(file.RawPath, start); {
		case !older:
		case file.Action == ActionDelete && (certain || h.vanished):
			file.Origin = OriginOutside
			for folder := range tree.Ancestors(file.RawPath) {
				stillNeeded[folder] = true
			}
		case file.Old.Size == file.New.Size && !h.vanished: // An edit that put the times back.
		default:
			file.Origin = OriginBoth // It may be a copy that kept its times, so the user is asked.
		}
	}
	for i, file := range planned {
		if stillNeeded[file.RawPath] && file.New.Kind != tree.Folder {
			planned[i].Origin = OriginOutside
		}
	}
}

// isOlder reports whether a file with no other name has been as it is since before start.
func (h *history) isOlder(path string, start time.Time) (older, certain bool) {
	dir, name, err := h.disk.Parent(path)
	var age disk.Age
	if err == nil {
		age, err = dir.Age(name)
	}
	older = err == nil && !age.Linked && scan.Predates(age.Since, start)
	// Of the file systems that are not known, some keep another machine's time.
	return older, older && age.Certain && dir.StampsListings()
}
