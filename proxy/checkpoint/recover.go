package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"dsh-rollback/proxy/checkpoint/apply"
	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/tree"
)

func (w *Workspace) journalPath() string { return filepath.Join(w.home, "journal") }

// hasJournal reports whether a restore is under way, or was cut short.
func (w *Workspace) hasJournal() bool {
	_, err := os.Lstat(w.journalPath())
	return err == nil
}

// settle waits for or recovers the restore under key. Any other restore it
// recovers only if that takes no waiting.
func (w *Workspace) settle(key string) error {
	intent, _, err := apply.ReadIntent(w.journalPath())
	if err != nil || intent.Key == key {
		return w.write(context.Background(), func() error { return nil })
	}
	w.recoverIfFree()
	return nil
}

func (w *Workspace) recoverIfFree() {
	if unlock, err := w.writing.Try(); err == nil {
		_ = w.recover() // The next capture or restore reports a failure.
		unlock()
	}
}

// recover finishes a restore that was committed, and rolls back one that was
// not. The caller holds the lock, so whoever began it is dead or has given up.
func (w *Workspace) recover() error {
	if !w.hasJournal() {
		return nil
	}
	if _, err := os.Lstat(w.dir); disk.IsGone(err) {
		return nil // Its drive may come back.
	}
	intent, found, err := apply.ReadIntent(w.journalPath())
	if err == nil && found {
		err = w.transact(intent, func(t *apply.Transaction) error {
			span, _, err := w.ledger.span(intent.Key)
			if err != nil {
				return err
			}
			if span.After == ID(intent.Result) {
				return t.Finish()
			}
			return w.rollBack(t, intent)
		})
	}
	// Without its trees the steps are unknown. Nothing was deleted before the
	// commit, so the old files are still in the workspace, under temporary names.
	if err == nil || errors.Is(err, ErrMissing) {
		err = apply.Discard(w.journalPath())
	}
	if err != nil {
		return fmt.Errorf("settle an interrupted restore in %s: %w", w.dir, err)
	}
	return nil
}

func (w *Workspace) transact(intent apply.Intent, run func(*apply.Transaction) error) error {
	root, err := disk.OpenRoot(w.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return w.read(context.Background(), func(trees *tree.Reader) error {
		t, err := apply.New(root, trees, w.journalPath(), intent)
		if err != nil {
			return err
		}
		return run(t)
	})
}

// rollBack keeps the rescue copy as a span if the user has since changed a file
// whose earlier content may be nowhere else.
func (w *Workspace) rollBack(t *apply.Transaction, intent apply.Intent) error {
	return t.Rollback(sync.OnceValue(func() error {
		now, rescue := time.Now(), ID(intent.Rescue)
		return w.ledger.append(Span{
			Key: "interrupted:" + intent.Rescue, Kind: KindRestore, Label: "before an interrupted restore",
			Before: rescue, After: rescue, Started: now, Ended: now,
		}.encode())
	}))
}
