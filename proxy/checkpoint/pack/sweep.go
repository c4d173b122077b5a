package pack

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"dsh-rollback/proxy/checkpoint/fault"
)

const (
	// minBatch is how much a sweep moves at a time when space is short.
	minBatch = 1 << 20
	// SweepRoom is the free space that Sweep needs beyond a copy of the index: a
	// batch, the object that ends it, and as much again for their index entries.
	SweepRoom = 4 * minBatch
)

// Marks is a set of objects to keep.
type Marks struct {
	store *Store
	kept  map[Hash]struct{}
	// Bytes is the stored size of the set.
	Bytes int64
}

// NewMarks starts an empty set.
func (r *Reader) NewMarks() *Marks { return &Marks{store: r.store, kept: map[Hash]struct{}{}} }

// Keep adds an object and those that it is rebuilt from.
func (m *Marks) Keep(hash Hash) {
	m.store.mu.RLock()
	defer m.store.mu.RUnlock()
	for more := true; more; hash, more = m.store.bases[hash] {
		if _, kept := m.kept[hash]; kept {
			return
		}
		m.kept[hash] = struct{}{}
		m.Bytes += int64(m.store.objects[hash].length)
	}
}

// entries lists the index in disk order.
func (s *Store) entries() []indexEntry {
	s.mu.RLock()
	defer s.mu.RUnlock()
	entries := make([]indexEntry, 0, len(s.objects))
	for hash, at := range s.objects {
		entries = append(entries, indexEntry{hash, at, s.bases[hash]})
	}
	slices.SortFunc(entries, func(a, b indexEntry) int {
		return cmp.Or(cmp.Compare(a.pack, b.pack), cmp.Compare(a.offset, b.offset))
	})
	return entries
}

// Sweep removes every object that is not marked, and rewrites the packs of
// which more than the share slack is then unused. The caller holds the writers' lock.
func (s *Store) Sweep(ctx context.Context, marks *Marks, slack float64) error {
	all := s.entries()
	count := len(all)
	kept := slices.DeleteFunc(all, func(entry indexEntry) bool {
		_, keep := marks.kept[entry.hash]
		return !keep
	})
	if len(kept) < count {
		s.mu.Lock()
		err := s.index.Replace(encodeIndex(kept)...)
		s.mu.Unlock()
		if err != nil {
			return err
		}
	}
	tidy, err := s.Writer() // Starting one frees the packs that hold nothing now.
	if err != nil {
		return err
	}
	tidy.Close()
	sizes, err := s.packSizes()
	if err != nil {
		return err
	}
	byPack, used := map[packID][]indexEntry{}, map[packID]int64{}
	for _, entry := range kept {
		byPack[entry.pack] = append(byPack[entry.pack], entry)
		used[entry.pack] += int64(entry.length)
	}
	maps.DeleteFunc(sizes, func(id packID, size int64) bool { return float64(size-used[id]) <= slack*float64(size) })
	// The emptiest go first, which makes room for the others.
	for _, id := range slices.SortedFunc(maps.Keys(sizes), func(a, b packID) int { return cmp.Compare(used[a], used[b]) }) {
		if err := s.evacuate(ctx, id, byPack[id], sizes); err != nil {
			return err
		}
	}
	return nil
}

// evacuate moves a pack's objects out, last first, and cuts it shorter after
// each batch. So it needs room for a batch only, not for all that the pack holds.
func (s *Store) evacuate(ctx context.Context, id packID, entries []indexEntry, going map[packID]int64) error {
	for len(entries) > 0 {
		if err := errors.Join(ctx.Err(), fault.At("rewrite pack")); err != nil {
			return err
		}
		free, _ := s.freeSpace(s.dir)
		staying := len(entries)
		for room := int64(min(max(free/2, minBatch), fullPack)); room > 0 && staying > 0; staying-- {
			room -= int64(entries[staying-1].length)
		}
		if err := s.move(entries[staying:], going); err != nil {
			return err
		}
		if err := fault.At("remove pack"); err != nil {
			return err
		}
		if entries = entries[:staying]; staying > 0 {
			s.cut(id, entries[staying-1].end())
		}
	}
	s.cut(id, 0)
	return nil
}

// move copies objects to a pack that is not itself about to go.
func (s *Store) move(entries []indexEntry, going map[packID]int64) error {
	w, err := s.Writer()
	if err != nil {
		return err
	}
	defer w.Close()
	if _, goes := going[w.pack]; goes {
		w.resume = false
	}
	var stored []byte
	for _, entry := range entries {
		err := w.read(&stored, entry)
		if err == nil {
			err = w.write(entry, stored)
		}
		if s.suspectIfDamaged(err); err != nil && !errors.Is(err, ErrMissing) {
			return err
		}
	}
	return w.Commit()
}
