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
