// Package pack stores objects by their SHA-256, in append-only pack files with
// one index. Readers need no lock. Callers let one writer in at a time.
package pack

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"dsh-rollback/proxy/checkpoint/record"
)

// ErrMissing means that an object is not in the store, or not intact.
var ErrMissing = errors.New("the checkpoint is missing or damaged")

// Hash names an object. The zero Hash names none.
type Hash [sha256.Size]byte

// Sum returns the name of data.
func Sum(data []byte) Hash { return sha256.Sum256(data) }

type packID uint32

// location says where an object's stored bytes are. In the index, a zero
// length withdraws the object.
type location struct {
	pack                     packID
	offset, length, checksum uint32
}

func (l location) end() int64 { return int64(l.offset) + int64(l.length) }

type indexEntry struct {
	hash Hash
	location
	base Hash // set if the object is stored as an edit of another
}

// Store is one workspace's objects.
type Store struct {
	dir       string
	freeSpace func(dir string) (uint64, error)

	mu      sync.RWMutex
	index   record.Log
	objects map[Hash]location
	bases   map[Hash]Hash
	ends    map[packID]int64 // how much of each pack the index refers to
	newest  packID
	lossy   bool // an object that the index listed is gone
}

// New returns the store in dir, without touching the disk.
func New(dir string) *Store {
	return &Store{dir: dir, freeSpace: freeSpace, index: record.Log{Path: filepath.Join(dir, "index")}}
}

func (s *Store) packDir() string { return filepath.Join(s.dir, "packs") }

func (s *Store) packPath(id packID) string {
	return filepath.Join(s.packDir(), fmt.Sprintf("%08x.pack", id))
}

// Release frees the index's memory. No Reader or Writer may be open.
func (s *Store) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.index.Rewind()
	s.objects, s.bases, s.ends = nil, nil, nil
}

// refresh catches up with the disk, and returns the size of every pack file.
func (s *Store) refresh() (map[packID]int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.index.Read(s.reset, s.addEntries); err != nil {
		return nil, err
	}
	sizes, err := s.packSizes()
	if err != nil {
		return nil, err
	}
	for id, end := range s.ends {
		if size := sizes[id]; size < end {
			listed := len(s.objects) // A pack that pruning has emptied and removed loses none.
			maps.DeleteFunc(s.objects, func(_ Hash, at location) bool { return at.pack == id && at.end() > size })
			s.ends[id], s.lossy = cutShort, s.lossy || len(s.objects) < listed
		}
	}
	return sizes, nil
}

// cutShort is the end of a pack that has lost bytes. It is never appended to.
const cutShort = -1

func (s *Store) reset() {
	const typicalEntrySize = 48
	var size int64
	if info, err := os.Stat(s.index.Path); err == nil {
		size = info.Size()
	}
	s.objects = make(map[Hash]location, size/typicalEntrySize)
	s.bases, s.ends, s.lossy = map[Hash]Hash{}, map[packID]int64{}, false
}

func (s *Store) packSizes() (map[packID]int64, error) {
	files, err := os.ReadDir(s.packDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sizes := map[packID]int64{}
	for _, file := range files {
		name, isPack := strings.CutSuffix(file.Name(), ".pack")
		id, err := strconv.ParseUint(name, 16, 32)
		if !isPack || err != nil {
			continue
		}
		// Not file.Info: a Windows listing lags behind a file that is open.
		info, err := os.Stat(s.packPath(packID(id)))
		if err == nil {
			sizes[packID(id)] = info.Size()
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return sizes, nil
}

func (s *Store) addEntries(data []byte) error {
	fields := record.Decode(data)
	field := func() uint32 { return uint32(fields.UpTo(math.MaxUint32)) }
	for fields.More() {
		var entry indexEntry
		fields.Raw(entry.hash[:])
		entry.location = location{packID(field()), field(), field(), field()}
		if fields.Bool() {
			fields.Raw(entry.base[:])
		}
		if fields.Err() == nil {
			s.add(entry)
		}
	}
	return fields.Err()
}

func (s *Store) add(entry indexEntry) {
	if entry.length == 0 {
		delete(s.objects, entry.hash)
		s.lossy = true
		return
	}
	s.objects[entry.hash] = entry.location
	if entry.base == (Hash{}) {
		delete(s.bases, entry.hash)
	} else {
		s.bases[entry.hash] = entry.base
	}
	if end := s.ends[entry.pack]; end != cutShort && end < entry.end() {
		s.ends[entry.pack] = entry.end()
	}
	s.newest = entry.pack
}

// encodeIndex makes small records, so that a damaged one loses little.
func encodeIndex(entries []indexEntry) [][]byte {
	const recordSize = 16 << 10
	var records [][]byte
	var out record.Encoder
	for i, entry := range entries {
		out.Raw(entry.hash[:])
		for _, field := range [...]uint32{uint32(entry.pack), entry.offset, entry.length, entry.checksum} {
			out.Uint(uint64(field))
		}
		out.Bool(entry.base != Hash{})
		if entry.base != (Hash{}) {
			out.Raw(entry.base[:])
		}
		if len(out) >= recordSize || i == len(entries)-1 {
			records, out = append(records, out), nil
		}
	}
	return records
}

func (s *Store) appendIndex(entries []indexEntry) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.index.Read(s.reset, s.addEntries); err != nil {
		return err
	}
	return s.index.Append(encodeIndex(entries)...)
}

// chain appends the entries needed to rebuild an object: its own, then those
// of its bases. It returns nil if one is missing.
func (s *Store) chain(entries []indexEntry, hash Hash) []indexEntry {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for range maxChain {
		at, ok := s.objects[hash]
		if !ok {
			break
		}
		base, isEdit := s.bases[hash]
		entries = append(entries, indexEntry{hash, at, base})
		if !isEdit {
			return entries
		}
		hash = base
	}
	return nil
}

func (s *Store) has(hash Hash) bool {
	var room [2]indexEntry
	return s.chain(room[:0], hash) != nil
}

// forget drops a damaged object, so that the next capture stores it afresh.
func (s *Store) forget(entry indexEntry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.objects[entry.hash] == entry.location {
		delete(s.objects, entry.hash)
		s.lossy = true
	}
}
