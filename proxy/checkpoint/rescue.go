package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/scan"
	"dsh-rollback/proxy/checkpoint/tree"
)

// takeRescue returns a snapshot of the present, and makes sure that what is about
// to be replaced can be read back from it: it may have been stored long ago.
func (w *Workspace) takeRescue(ctx context.Context, plan *Plan, selected []Change) (rescue Snapshot, err error) {
	// Damaged objects are forgotten as they are found, so a second capture mends them.
	for _, reuse := range []bool{plan.AtOnce, false} {
		if reuse {
			rescue, err = w.Snapshot(plan.Current)
		} else {
			rescue, _, err = w.capture(ctx, scan.Request{Include: plan.include})
		}
		if err == nil {
			err = w.read(ctx, func(trees *tree.Reader) error { return checkRescue(ctx, trees, rescue, selected) })
		}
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
