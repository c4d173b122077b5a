package apply

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/fault"
	"dsh-rollback/proxy/checkpoint/tree"
)

// Apply changes the workspace. The caller then commits and calls Finish or,
// after any error, calls Rollback.
func (t *Transaction) Apply(ctx context.Context) error {
	err := inTurn(
		func() error { return t.note(false) },
		func() error { return t.eachFolder(parentsFirst, worker.unlockOldFolder) },
		func() error { return t.eachFile(ctx, worker.stage) },
		func() error { return t.note(true) },
		// Names are freed before any is taken: two may differ only in case.
		func() error { return t.eachFile(ctx, worker.clearFile) },
		func() error { return t.eachFolder(childrenFirst, worker.clearFolder) },
		func() error { return t.eachFolder(parentsFirst, worker.placeFolder) },
		func() error { return t.eachFile(ctx, worker.placeFile) },
	)
	if disk.IsGone(err) || errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w: %w", ErrStale, err)
	}
	return err
}

// Finish deletes the old files of a committed restore. One that cannot be
// deleted, such as a running program on Windows, stays under its temporary name.
func (t *Transaction) Finish() error {
	var trash disk.Trash
	defer trash.Empty()
	return inTurn(
		func() error {
			return t.eachFile(context.Background(), func(w worker, s step) error {
				if !s.Old.HasContent() {
					return nil
				}
				if anchor, err := w.anchors.Folder(s.anchor); err == nil {
					trash.Hold(anchor, s.aside())
					_ = anchor.Remove(s.aside())
				}
				return nil
			})
		},
		func() error { return t.eachFolder(childrenFirst, worker.lockNewFolder) },
		func() error { return Discard(t.journal) },
	)
}

func (w worker) unlockOldFolder(s step) error {
	if s.Old.Kind != tree.Folder {
		return nil
	}
	return w.setMode(s.Path, s.Old.Mode|ownerAccess, s.Old.Mode)
}

func (w worker) lockNewFolder(s step) error {
	if s.New.Kind == tree.Folder && s.New.Mode&ownerAccess != ownerAccess {
		_ = w.setMode(s.Path, s.New.Mode, s.New.Mode|ownerAccess) // It can fail only if the user has changed it since.
	}
	return nil
}

func (w worker) stage(s step) error {
	if !s.New.HasContent() {
		return nil
	}
	anchor, err := w.anchors.Folder(s.anchor)
	if err != nil {
		return err
	}
	return w.write(anchor, s.staged(), s.New)
}

// moveAside reads the file after moving it, when no editor can save over it any
// more. So what Finish deletes is exactly what the rescue copy holds.
func (w worker) moveAside(s step) error {
	anchor, dir, name, err := w.open(s)
	if err != nil {
		return err
	}
	if err := dir.Rename(name, anchor, s.aside()); err != nil {
		return err
	}
	saved, err := holds(anchor, s.aside(), s.Old)
	if err == nil && !saved {
		return ErrStale
	}
	return errors.Join(err, fault.At("file moved aside"))
}

func (w worker) open(s step) (anchor, parent *disk.Dir, name string, err error) {
	if anchor, err = w.anchors.Folder(s.anchor); err == nil {
		parent, name, err = w.paths.Parent(s.Path)
	}
	return anchor, parent, name, err
}

func (w worker) clearFile(s step) error {
	if s.New.HasContent() {
		return nil
	}
	return w.moveAside(s)
}

func (w worker) clearFolder(s step) error {
	if s.New.Kind == tree.Folder {
		return nil
	}
	return w.removeFolder(s.Path)
}

func (w worker) placeFolder(s step) error {
	switch {
	case s.New.Kind != tree.Folder:
		return nil
	case s.Old.Kind == tree.Folder:
		return w.setMode(s.Path, s.New.Mode|ownerAccess, s.Old.Mode|ownerAccess)
	}
	return w.makeFolder(s.Path, s.New.Mode)
}

func (w worker) placeFile(s step) error {
	if !s.New.HasContent() {
		return nil
	}
	if s.Old.HasContent() {
		if err := w.moveAside(s); err != nil {
			return err
		}
	}
	anchor, dir, name, err := w.open(s)
	if err != nil {
		return err
	}
	return moveIn(anchor, s.staged(), dir, name)
}
