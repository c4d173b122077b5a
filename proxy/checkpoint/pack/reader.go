package pack

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"dsh-rollback/proxy/checkpoint/record"
)

var errChecksum = errors.New("fails its checksum")

// Reader reads objects for the length of one operation. It is safe for
// concurrent use, and keeps pack files open until it is closed.
type Reader struct {
	store *Store
	mu    sync.Mutex
	files map[packID]*os.File
}

// Reader catches up with what other processes wrote, and starts reading.
func (s *Store) Reader() (*Reader, error) {
	_, err := s.refresh()
	return &Reader{store: s}, err
}

// Close closes the pack files. Later reads open them again.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, file := range r.files {
		_ = file.Close()
	}
	r.files = nil
}

// Has reports whether the index lists an object, without reading it.
func (r *Reader) Has(hash Hash) bool { return r.store.has(hash) }

// Position marks the store's present state, for KeptAllSince.
func (r *Reader) Position() record.Position {
	r.store.mu.RLock()
	defer r.store.mu.RUnlock()
	return r.store.index.Position()
}

// KeptAllSince reports whether the store surely has every object that it had at
// a position, which saves asking for each.
func (r *Reader) KeptAllSince(then record.Position) bool {
	s := r.store
	s.mu.RLock()
	defer s.mu.RUnlock()
	now := s.index.Position()
	return !s.lossy && s.index.Damaged == 0 && then.Offset > 0 && then.Offset <= now.Offset && then.Generation == now.Generation
}

// Get returns an object, checked against its hash. It may reuse room's memory.
func (r *Reader) Get(room []byte, hash Hash) ([]byte, error) {
	data, err := r.rebuild(room, hash)
	if !errors.Is(err, ErrMissing) {
		return data, err
	}
	// Another process may have just written or moved it.
	if _, err := r.store.refresh(); err != nil {
		return nil, err
	}
	data, again := r.rebuild(room, hash)
	if again != nil {
		r.store.suspectIfDamaged(errors.Join(err, again))
	}
	return data, again
}

// Check reads an object's stored bytes and tests their checksums, which is
// several times cheaper than Get. The caller holds the writers' lock.
func (r *Reader) Check(hash Hash) error {
	err := r.pieces(hash, func(indexEntry, []byte) error { return nil })
	r.store.suspectIfDamaged(err)
	return err
}

func (r *Reader) rebuild(data []byte, hash Hash) ([]byte, error) {
	var last indexEntry
	err := r.pieces(hash, func(entry indexEntry, stored []byte) (err error) {
		last = entry
		if entry.base == (Hash{}) {
			data, err = decompress(data, stored)
		} else if stored, err = decompress(nil, stored); err == nil {
			data, err = applyEdit(data, stored)
		}
		if err != nil {
			return r.damaged(entry)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if Sum(data) != hash {
		return nil, r.damaged(last)
	}
	return data, nil
}

// pieces visits an object's whole base first, then each edit.
func (r *Reader) pieces(hash Hash, visit func(entry indexEntry, stored []byte) error) error {
	chain := r.store.chain(nil, hash)
	if chain == nil {
		return fmt.Errorf("%w: object %.6x is not in the store", ErrMissing, hash)
	}
	room := scratch.Get().(*[]byte)
	defer scratch.Put(room)
	for _, entry := range slices.Backward(chain) {
		if err := r.read(room, entry); err != nil {
			return err
		}
		if err := visit(entry, *room); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) read(into *[]byte, entry indexEntry) error {
	file, err := r.open(entry.pack)
	if err == nil {
		*into = slices.Grow((*into)[:0], int(entry.length))[:entry.length]
		_, err = file.ReadAt(*into, int64(entry.offset))
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF) || err == nil && checksum(entry.hash, *into) != entry.checksum {
		return r.damaged(entry)
	}
	return err
}

func (r *Reader) damaged(entry indexEntry) error {
	r.store.forget(entry)
	return fmt.Errorf("%w: object %.6x in pack %08x %w", ErrMissing, entry.hash, entry.pack, errChecksum)
}

func (r *Reader) open(id packID) (*os.File, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if file, ok := r.files[id]; ok {
		return file, nil
	}
	file, err := os.Open(r.store.packPath(id))
	if err != nil {
		return nil, err
	}
	if r.files == nil {
		r.files = map[packID]*os.File{}
	}
	r.files[id] = file
	return file, nil
}
