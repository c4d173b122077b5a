package checkpoint

import (
	"context"
	"os"
	"path/filepath"
)

// Remove deletes all that is stored for the workspace. Its files are untouched.
func (w *Workspace) Remove(ctx context.Context) error {
	return w.write(ctx, func() error { return w.removeIf(func() bool { return true }) })
}

// removeIf asks with the ledger locked. The caller holds the workspace's lock.
func (w *Workspace) removeIf(agreed func() bool) error {
	return w.ledger.update(func() error {
		if !agreed() {
			return nil
		}
		w.scanner.Release()
		// In this order, a crash leaves only garbage that Prune can still find.
		for _, name := range []string{"ledger", "index", "packs", "cache", ""} {
			if err := os.RemoveAll(filepath.Join(w.home, name)); err != nil {
				return err
			}
		}
		return nil
	})
}
