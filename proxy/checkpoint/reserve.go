package checkpoint

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"dsh-rollback/proxy/checkpoint/pack"
)

func (s *Store) reservePath() string { return filepath.Join(s.dir, "reserve") }

// KeepReserve sets aside the space that pruning needs on a full disk: enough to
// write any workspace's ledger and index anew, and to move some objects. If the
// disk has no room for it, the reserve stays as it is.
func (s *Store) KeepReserve() {
	var logs int64
	workspaces, _ := s.Workspaces()
	for _, w := range workspaces {
		logs = max(logs, fileSize(filepath.Join(w.home, "ledger"))+fileSize(filepath.Join(w.home, "index")))
	}
	file, err := os.OpenFile(s.reservePath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	had := fileSize(s.reservePath())
	// Zeros would take no space on a disk that compresses.
	if _, err := io.CopyN(file, rand.Reader, pack.SweepRoom+logs-had); err != nil {
		_ = os.Truncate(s.reservePath(), had)
	}
}

// WithRoom runs work that frees space, and can safely be run again. If the disk
// is too full for it, it gives up the reserve, and after that the caches.
func (s *Store) WithRoom(work func() error) error {
	err := work()
	if !pack.IsDiskFull(err) {
		return err
	}
	defer s.KeepReserve()
	workspaces, _ := s.Workspaces()
	for _, spare := range [][]string{{s.reservePath()}, cachePaths(workspaces)} {
		for _, path := range spare {
			_ = os.Remove(path)
		}
		if err = work(); !pack.IsDiskFull(err) {
			return err
		}
	}
	return fmt.Errorf("the disk is too full even for this, so free a few megabytes on it first: %w", err)
}

func cachePaths(workspaces []*Workspace) (paths []string) {
	for _, w := range workspaces {
		paths = append(paths, filepath.Join(w.home, "cache"))
	}
	return paths
}
