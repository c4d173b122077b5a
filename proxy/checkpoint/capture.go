package checkpoint

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"dsh-rollback/proxy/checkpoint/gitrepo"
	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/scan"
)

// ID names a snapshot. "" names none.
type ID string

func newID() ID { return ID(strings.ToLower(rand.Text()[:16])) }

// Snapshot is a workspace's files at one time.
type Snapshot struct {
	ID ID
	// Finished is when the last of the workspace's bytes was read.
	Finished time.Time
	// Files counts files and symlinks.
	Files int
	// Head is zero outside a git repository.
	Head gitrepo.Head

	tree    pack.Hash
	started time.Time
}

// Capture takes a durable snapshot. progress may be nil.
func (w *Workspace) Capture(ctx context.Context, progress func(files int)) (snapshot Snapshot, err error) {
	err = w.write(ctx, func() error {
		if snapshot, _, err = w.capture(ctx, scan.Request{Progress: progress}); err != nil {
			return err
		}
		return w.ledger.append(snapshot.encode())
	})
	if err != nil {
		return Snapshot{}, err
	}
	return snapshot, nil
}

// capture stores the workspace's content. The caller holds the lock, and enters
// the snapshot in the ledger.
func (w *Workspace) capture(ctx context.Context, request scan.Request) (Snapshot, scan.Result, error) {
	result, err := w.scan(ctx, request)
	if err == nil && w.objects.Suspect() {
		result, err = w.mend(ctx, request, result)
	}
	if err != nil {
		return Snapshot{}, result, fmt.Errorf("take a checkpoint: %w", err)
	}
	// The cache is otherwise written at rest, off the path of a prompt.
	if w.scanner.Unsaved() > max(1000, result.Files/2) {
		_ = w.scanner.Save() // Without it the next start is slower, no more.
	}
	return Snapshot{newID(), result.Finished, result.Files, result.Head, result.Tree, result.Started}, result, nil
}

func (w *Workspace) scan(ctx context.Context, request scan.Request) (result scan.Result, err error) {
	if request.Reserved, err = w.reservedPaths(); err != nil {
		return result, err
	}
	if err := w.makeHome(); err != nil {
		return result, err
	}
	var loading sync.WaitGroup
	loading.Go(w.scanner.Load)
	objects, err := w.objects.Writer()
	if loading.Wait(); err != nil {
		return result, err
	}
	defer objects.Close()
	// A ledger that cannot be read must fail the capture before it stores anything.
	if err := w.ledger.view(func() error { return nil }); err != nil {
		return result, err
	}
	return w.scanner.Scan(ctx, objects, request)
}

// Snapshot describes a snapshot, or fails with ErrMissing.
func (w *Workspace) Snapshot(id ID) (snapshot Snapshot, err error) {
	defer w.use()()
	err = w.ledger.view(func() error {
		snapshot, err = w.ledger.snapshot(id)
		return err
	})
	return snapshot, err
}

// Snapshots lists all snapshots, oldest first, those in no span included.
func (w *Workspace) Snapshots() (snapshots []Snapshot, err error) {
	defer w.use()()
	err = w.ledger.view(func() error {
		snapshots = slices.Collect(maps.Values(w.ledger.snapshots))
		return nil
	})
	slices.SortFunc(snapshots, func(a, b Snapshot) int { return a.Finished.Compare(b.Finished) })
	return snapshots, err
}
