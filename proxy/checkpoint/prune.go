package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/tree"
)

// PruneReport says what Prune removed.
type PruneReport struct {
	Spans     int   `json:"spans"`
	Snapshots int   `json:"snapshots"`
	Freed     int64 `json:"freedBytes"`
	Remaining int64 `json:"remainingBytes"`
}

// Prune drops the oldest spans, and then the content that nothing refers to. A
// workspace that fails does not keep the others from being pruned.
func (s *Store) Prune(ctx context.Context, retention Retention) (report PruneReport, err error) {
	workspaces, err := s.Workspaces()
	if err != nil {
		return report, err
	}
	s.sweepTemp()
	before := totalSize(workspaces)
	p := retention.policyFor(ctx, workspaces, before)
	pending := slices.Clone(workspaces)
	err = s.WithRoom(func() (failures error) {
		pending = slices.DeleteFunc(pending, func(w *Workspace) bool {
			err := w.prune(ctx, p, &report)
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("prune the checkpoints of %s: %w", w.dir, err))
			}
			return err == nil
		})
		return failures
	})
	report.Remaining = totalSize(workspaces)
	report.Freed = max(before-report.Remaining, 0)
	return report, err
}

func (w *Workspace) prune(ctx context.Context, p policy, report *PruneReport) error {
	defer w.use()()
	l := w.ledger
	var nothingToDo bool
	err := l.view(func() error {
		nothingToDo = !p.overQuota && p.slack > 0 && len(l.snapshots) > 0 && l.isAll(l.survivors(p))
		return nil
	})
	// The mark outlives a prune that fails or is killed, so that the next one finishes its work.
	mark := filepath.Join(w.home, "unswept")
	_, absent := os.Lstat(mark)
	unfinished := absent == nil
	if err != nil || nothingToDo && !unfinished {
		return err
	}
	return w.write(ctx, func() error {
		_ = os.WriteFile(mark, nil, 0o600)
		var kept survivors
		var wasEmpty bool
		// The ledger goes first: a crash then leaves garbage, never a hollow snapshot.
		err := l.update(func() error {
			wasEmpty = l.isAll(survivors{})
			if kept = l.survivors(p); l.isAll(kept) {
				return nil
			}
			if err := l.log.Replace(kept.encode()...); err != nil {
				return err
			}
			report.Spans += len(l.spans) - len(kept.spans)
			report.Snapshots += len(l.snapshots) - len(kept.snapshots)
			return nil
		})
		if err != nil {
			return err
		}
		// An emptied workspace stays listed until the next prune, so that its git refs are found.
		if wasEmpty && !unfinished {
			return w.removeIf(func() bool { return len(l.spans) == 0 })
		}
		if err = w.sweep(ctx, kept, p.slack); err == nil {
			_ = os.Remove(mark)
		}
		return err
	})
}

func (w *Workspace) sweep(ctx context.Context, kept survivors, slack float64) error {
	var marks *pack.Marks
	err := w.read(ctx, func(trees *tree.Reader) error {
		m := newMarker(trees)
		marks = m.Marks
		return m.keepSnapshots(slices.Collect(maps.Values(kept.snapshots)))
	})
	if err != nil {
		return err
	}
	return w.objects.Sweep(ctx, marks, slack)
}
