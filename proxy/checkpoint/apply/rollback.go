package apply

import (
	"context"
	"errors"
	"io/fs"

	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/tree"
)

// Rollback takes back a restore that got to any point, and may itself be cut
// short and run again. A path that someone has changed since stays as it is;
// keepRescue is then called before the file that was moved aside is deleted.
func (t *Transaction) Rollback(keepRescue func() error) error {
	ctx := context.Background()
	if t.intent.Swapping {
		err := inTurn(
			func() error { return t.eachFile(ctx, worker.takeOutFile) },
			func() error { return t.eachFolder(childrenFirst, worker.takeOutFolder) },
			func() error { return t.eachFolder(parentsFirst, worker.putBackFolder) },
			func() error {
				return t.eachFile(ctx, func(w worker, s step) error {
					err := w.putBackFile(s)
					if isOvertaken(err) {
						return keepRescue()
					}
					return err
				})
			},
		)
		if err != nil {
			return err
		}
		// On a full disk this fails, and only deleting the staged files makes room.
		_ = t.note(false)
	}
	return inTurn(
		func() error {
			return t.eachFile(ctx, func(w worker, s step) error { return w.removeTemps(s, s.staged(), s.aside(), s.refetched()) })
		},
		func() error { return t.eachFolder(childrenFirst, worker.relockOldFolder) },
		func() error { return Discard(t.journal) },
	)
}

func (s step) refetched() string { return s.temp + ".again" }

// isOvertaken reports whether a step failed because the user has since removed
// its folder or taken its name.
func isOvertaken(err error) bool { return disk.IsGone(err) || errors.Is(err, fs.ErrExist) }

func unlessOvertaken(err error) error {
	if isOvertaken(err) {
		return nil
	}
	return err
}

// takeOutFile moves a file that the restore placed back to its staged name.
func (w worker) takeOutFile(s step) error {
	if !s.New.HasContent() {
		return nil
	}
	anchor, dir, name, err := w.open(s)
	if err != nil {
		return unlessGone(err)
	}
	if waiting, err := exists(anchor, s.staged()); waiting || err != nil {
		return err
	}
	if ours, err := holds(dir, name, s.New); !ours {
		if errors.Is(err, fs.ErrPermission) {
			return nil // The user has changed its mode.
		}
		return unlessGone(err)
	}
	if s.Old.HasContent() {
		if err := w.ensureAside(anchor, s); err != nil {
			return err
		}
	}
	return dir.Rename(name, anchor, s.staged())
}

// ensureAside fetches the old file from the store if something like git clean
// has deleted it.
func (w worker) ensureAside(anchor *disk.Dir, s step) error {
	if there, err := exists(anchor, s.aside()); there || err != nil {
		return err
	}
	return inTurn(
		func() error { return w.removeTemps(s, s.refetched()) },
		func() error { return w.write(anchor, s.refetched(), s.Old) },
		func() error { return anchor.Rename(s.refetched(), anchor, s.aside()) },
	)
}

func (w worker) takeOutFolder(s step) error {
	if s.Old.Kind == tree.Folder {
		return nil
	}
	return unlessOvertaken(w.removeFolder(s.Path))
}

func (w worker) putBackFolder(s step) error {
	if s.New.Kind == tree.Folder {
		return nil
	}
	return unlessOvertaken(w.makeFolder(s.Path, s.Old.Mode))
}

// putBackFile fails as overtaken if the path does not end up as it was.
func (w worker) putBackFile(s step) error {
	if !s.Old.HasContent() {
		return nil
	}
	anchor, dir, name, err := w.open(s)
	if err != nil {
		return err
	}
	movedAside, err := exists(anchor, s.aside())
	if err != nil {
		return err
	}
	if !movedAside {
		_, err := dir.Stat(name)
		return err
	}
	if s.New.HasContent() {
		// Unless the new file is out again, the user has changed or deleted it.
		if _, err := anchor.Stat(s.staged()); err != nil {
			return err
		}
	}
	return moveIn(anchor, s.aside(), dir, name)
}

func (w worker) relockOldFolder(s step) error {
	if s.Old.Kind != tree.Folder {
		return nil
	}
	// The last is the mode of a folder that was made again just before a crash.
	err := w.setMode(s.Path, s.Old.Mode, s.Old.Mode|ownerAccess, s.New.Mode|ownerAccess, ownerAccess)
	return unlessGone(err)
}

func (w worker) removeTemps(s step, names ...string) error {
	anchor, err := w.anchors.Folder(s.anchor)
	if err != nil {
		return unlessGone(err)
	}
	for _, name := range names {
		// A read-only folder refuses even to remove what is not there.
		if failure := unlessGone(anchor.Remove(name)); failure != nil {
			if there, _ := exists(anchor, name); there {
				err = failure
			}
		}
	}
	return err
}
