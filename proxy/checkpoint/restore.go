package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"dsh-rollback/proxy/checkpoint/apply"
	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/scan"
	"dsh-rollback/proxy/checkpoint/tree"
)

// Restore gives some of a plan's paths their targets, all or none, and records
// span as a KindRestore from the rescue copy to the result. That record is the
// commit point: after a crash, Span(span.Key) says whether the files changed.
func (w *Workspace) Restore(ctx context.Context, plan *Plan, paths []string, span Span) (Span, error) {
	if span.Key == "" {
		return Span{}, errNoKey
	}
	if plan.workspace == nil || plan.workspace.dir != w.dir {
		return Span{}, fmt.Errorf("%w: the plan is not one of %s", ErrBadPath, w.dir)
	}
	selected, err := plan.selection(paths)
	if err != nil {
		return Span{}, err
	}
	if span.Kind = KindRestore; span.Started.IsZero() {
		span.Started = time.Now().Round(0)
	}
	err = w.write(ctx, func() error { return w.restore(ctx, plan, selected, &span) })
	switch {
	case err == nil:
		return span, nil
	case errors.Is(err, ErrStale) || errors.Is(err, ErrMissing):
		return Span{}, err
	}
	return Span{}, fmt.Errorf("%w: %w", ErrRestoreFailed, err)
}

func (p *Plan) selection(paths []string) ([]Change, error) {
	var selected []Change
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		i, found := slices.BinarySearchFunc(p.Files, path, func(file PlannedFile, path string) int { return strings.Compare(file.Path, path) })
		if !found {
			return nil, fmt.Errorf("%w: %q", ErrBadPath, path)
		}
		selected = append(selected, p.Files[i].Change)
	}
	return selected, nil
}

func (w *Workspace) restore(ctx context.Context, plan *Plan, selected []Change, span *Span) error {
	rescue, err := w.takeRescue(ctx, plan, selected)
	if err != nil {
		return err
	}
	result, err := w.storeResult(ctx, rescue, plan, selected)
	if err != nil {
		return err
	}
	if err := w.ledger.append(rescue.encode()); err != nil {
		return err
	}
	span.Before, span.After = rescue.ID, result.ID
	intent := apply.Intent{Key: span.Key, Rescue: string(rescue.ID), Result: string(result.ID), Before: rescue.tree, After: result.tree}
	return w.transact(intent, func(t *apply.Transaction) error {
		changes := t.Changes()
		result.Files += countAdded(changes)
		span.Changed = len(listChanges(changes))
		err := t.Apply(ctx)
		if err == nil {
			result.Finished = time.Now().Round(0)
			span.Ended = result.Finished
			err = w.ledger.append(result.encode(), span.encode())
		}
		if err == nil {
			_ = t.Finish() // The restore stands. The workspace's next use tidies up.
			return nil
		}
		if failed := new(fs.PathError); errors.Is(err, ErrStale) && errors.As(err, &failed) {
			w.scanner.Distrust(failed.Path) // It may have changed with its times unmoved.
		}
		if stuck := w.rollBack(t, intent); stuck != nil {
			return fmt.Errorf("%w; putting the files back failed too, and is tried again at the next use: %w", err, stuck)
		}
		return err
	})
}

func countAdded(changes []tree.Change) (files int) {
	for _, change := range changes {
		if change.Old.HasContent() {
			files--
		}
		if change.New.HasContent() {
			files++
		}
	}
	return files
}

// takeRescue captures the present, and makes sure that what is about to be
// replaced can be read back: it may have been stored long ago.
func (w *Workspace) takeRescue(ctx context.Context, plan *Plan, selected []Change) (rescue Snapshot, err error) {
	// Damaged objects are forgotten as they are found, so a second capture mends them.
	for range 2 {
		if rescue, _, err = w.capture(ctx, scan.Request{Include: plan.include}); err != nil {
			return rescue, err
		}
		err = w.read(ctx, func(trees *tree.Reader) error { return checkRescue(ctx, trees, rescue, selected) })
		if !errors.Is(err, ErrMissing) {
			break
		}
	}
	return rescue, err
}

func checkRescue(ctx context.Context, trees *tree.Reader, rescue Snapshot, selected []Change) error {
	for _, change := range selected {
		present, err := trees.Find(rescue.tree, change.RawPath)
		if err != nil {
			return err
		}
		// A folder that is to become a file must not have gained anything either.
		if !present.Same(change.Old) || change.New.HasContent() && present != change.Old {
			return fmt.Errorf("%w: %s", ErrStale, change.Path)
		}
	}
	failures := make([]error, len(selected))
	err := disk.Each(ctx, len(selected), func() (func(int) error, func()) {
		return func(i int) error {
			if selected[i].Old.HasContent() {
				failures[i] = tree.CheckContent(trees.Objects, selected[i].Old)
			}
			return nil
		}, func() {}
	})
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return failures[i]
	}
	return err
}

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
