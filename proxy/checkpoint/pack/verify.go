package pack

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Health is what Verify found.
type Health struct {
	Objects, Damaged int
	// DamagedRecords counts the stretches of the index that cannot be read.
	DamagedRecords int
}

func (s *Store) suspectPath() string { return filepath.Join(s.dir, "suspect") }

func (s *Store) suspectIfDamaged(err error) {
	if errors.Is(err, errChecksum) {
		_ = os.WriteFile(s.suspectPath(), nil, 0o600) // Without it, only that object is stored afresh.
	}
}

// Suspect reports whether any process has met a damaged object since the last Verify.
func (s *Store) Suspect() bool {
	_, err := os.Lstat(s.suspectPath())
	return err == nil
}

// Verify rebuilds and hashes every object. It withdraws the damaged ones from
// the index, so that any process stores them afresh if it meets their content.
// An object that cannot be read stays, as that may pass, and fails Verify at its end.
// The caller holds the writers' lock.
func (s *Store) Verify(ctx context.Context, progress func(done, total int)) (Health, error) {
	s.mu.Lock()
	s.index.Rewind() // The file may have been damaged since it was read.
	s.mu.Unlock()
	r, err := s.Reader()
	if err != nil {
		return Health{}, err
	}
	defer r.Close()
	entries := s.entries()
	var withdrawn []indexEntry
	var room []byte
	var unreadable error
	for i, entry := range entries {
		if err := ctx.Err(); err != nil {
			return Health{}, err
		}
		if room, err = r.rebuild(room, entry.hash); errors.Is(err, ErrMissing) {
			withdrawn = append(withdrawn, indexEntry{hash: entry.hash})
		} else if err != nil {
			unreadable = err
		}
		progress(i+1, len(entries))
	}
	s.mu.RLock()
	health := Health{len(entries), len(withdrawn), s.index.Damaged}
	s.mu.RUnlock()
	if len(withdrawn) > 0 {
		if err := s.appendIndex(withdrawn); err != nil {
			return health, err
		}
	}
	_ = os.Remove(s.suspectPath()) // If it stays, the store is only verified again.
	return health, unreadable
}
