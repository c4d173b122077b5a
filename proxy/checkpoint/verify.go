package checkpoint

import (
	"context"
	"errors"

	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/tree"
)

// VerifyReport is the health of a workspace's checkpoints.
type VerifyReport struct {
	Objects        int `json:"objects"`
	Snapshots      int `json:"snapshots"`
	DamagedObjects int `json:"damagedObjects"`
	// DamagedRecords counts the unreadable stretches of the ledger and the index.
	DamagedRecords int `json:"damagedRecords"`
	// Broken lists the snapshots that cannot be restored in full.
	Broken []ID `json:"broken"`
}

// OK reports whether nothing is damaged.
func (r VerifyReport) OK() bool { return r.DamagedObjects+r.DamagedRecords+len(r.Broken) == 0 }

// Verify reads all that is stored for the workspace. Damaged content that is
// still in the workspace is stored afresh by the next capture. progress, which
// counts objects, may be nil.
func (w *Workspace) Verify(ctx context.Context, progress func(done, total int)) (VerifyReport, error) {
	if progress == nil {
		progress = func(int, int) {}
	}
	report := VerifyReport{Broken: []ID{}}
	err := w.write(ctx, func() error {
		health, err := w.objects.Verify(ctx, progress)
		if err != nil {
			return err
		}
		report.Objects, report.DamagedObjects, report.DamagedRecords = health.Objects, health.Damaged, health.DamagedRecords
		if err := w.verifyLedger(&report); err != nil {
			return err
		}
		return w.verifySnapshots(ctx, &report)
	})
	return report, err
}

func (w *Workspace) verifyLedger(report *VerifyReport) error {
	l := w.ledger
	l.release() // The file may have been damaged since it was read.
	return l.view(func() error {
		report.DamagedRecords += l.log.Damaged
		for _, span := range l.spans {
			for _, id := range span.ends() {
				if _, ok := l.snapshots[id]; !ok {
					report.Broken = append(report.Broken, id)
				}
			}
		}
		return nil
	})
}

func (w *Workspace) verifySnapshots(ctx context.Context, report *VerifyReport) error {
	snapshots, err := w.Snapshots()
	if err != nil {
		return err
	}
	report.Snapshots = len(snapshots)
	return w.read(ctx, func(trees *tree.Reader) error {
		checked := map[pack.Hash]error{}
		for _, snapshot := range snapshots {
			if err := checkWhole(trees, tree.Root(snapshot.tree), checked); errors.Is(err, ErrMissing) {
				report.Broken = append(report.Broken, snapshot.ID)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

func checkWhole(trees *tree.Reader, entry Entry, checked map[pack.Hash]error) error {
	if entry.HasContent() && !tree.IsStored(trees.Objects, entry) {
		return ErrMissing
	}
	if entry.Kind != tree.Folder {
		return nil
	}
	if err, done := checked[entry.Hash]; done {
		return err
	}
	children, err := trees.Children(entry)
	for ; err == nil && len(children) > 0; children = children[1:] {
		err = checkWhole(trees, children[0].Entry, checked)
	}
	checked[entry.Hash] = err
	return err
}
