package pack

import (
	"context"
	"errors"
)

// Health is what Verify found.
type Health struct {
	Objects, Damaged int
	// DamagedRecords counts the stretches of the index that cannot be read.
	DamagedRecords int
}

// Verify rebuilds and hashes every object. It withdraws the damaged ones from
// the index, so that any process stores them afresh if it meets their content.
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
	for i, entry := range entries {
		if err := ctx.Err(); err != nil {
			return Health{}, err
		}
		if room, err = r.rebuild(room, entry.hash); errors.Is(err, ErrMissing) {
			withdrawn = append(withdrawn, indexEntry{hash: entry.hash})
		} else if err != nil {
			return Health{}, err
		}
		progress(i+1, len(entries))
	}
	s.mu.RLock()
	health := Health{len(entries), len(withdrawn), s.index.Damaged}
	s.mu.RUnlock()
	if len(withdrawn) == 0 {
		return health, nil
	}
	return health, s.appendIndex(withdrawn)
}
