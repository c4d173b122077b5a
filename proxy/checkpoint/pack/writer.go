package pack

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"sync"

	"golang.org/x/sync/errgroup"

	"dsh-rollback/proxy/checkpoint/fault"
	"dsh-rollback/proxy/checkpoint/record"
)

const (
	// fullPack bounds how much pruning rewrites to free a pack's unused bytes.
	fullPack = 32 << 20
	// reserve is the free space that a large write leaves to other programs.
	reserve = 512 << 20
)

// Writer adds objects, all or none. Put is safe for concurrent use. What was
// put can be read once it is committed.
type Writer struct {
	*Reader

	mu      sync.Mutex
	claimed map[Hash]struct{}
	entries []indexEntry
	starts  map[packID]int64 // the length to cut each pack back to
	resume  bool             // the newest pack has room and is intact
	pack    packID
	offset  int64
	written int64
	file    *os.File
	buffer  *bufio.Writer
	syncing errgroup.Group
}

// Writer clears away what a killed writer left, and starts writing. The caller
// holds the writers' lock until Close.
func (s *Store) Writer() (*Writer, error) {
	sizes, err := s.refresh()
	if err != nil {
		return nil, err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	for id, size := range sizes {
		if end := s.ends[id]; end != cutShort && size > end {
			s.cut(id, end)
		}
	}
	end := s.ends[s.newest]
	return &Writer{
		Reader: &Reader{store: s}, claimed: map[Hash]struct{}{}, starts: map[packID]int64{},
		resume: end > 0 && end < fullPack, pack: s.newest, offset: end,
	}, nil
}

// cut frees bytes that nothing refers to. If it cannot, the next writer tries.
func (s *Store) cut(id packID, length int64) {
	if length == 0 {
		_ = os.Remove(s.packPath(id))
	} else {
		_ = os.Truncate(s.packPath(id), length)
	}
}

// Put stores data unless it is there already. similar, if not zero, names an
// earlier version, of which data may be stored as an edit.
func (w *Writer) Put(data []byte, similar Hash) (Hash, error) {
	if len(data) > maxObjectSize {
		return Hash{}, fmt.Errorf("an object of %d bytes is too large to store", len(data))
	}
	entry := indexEntry{hash: Sum(data)}
	if w.Has(entry.hash) || !w.claim(entry.hash) {
		return entry.hash, nil
	}
	if edit := w.editOf(similar, data); edit != nil {
		entry.base, data = similar, edit
	}
	room := scratch.Get().(*[]byte)
	defer scratch.Put(room)
	*room = compress(*room, data)
	entry.checksum = checksum(entry.hash, *room)
	return entry.hash, w.write(entry, *room)
}

func (w *Writer) claim(hash Hash) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, taken := w.claimed[hash]
	w.claimed[hash] = struct{}{}
	return !taken
}

func (w *Writer) editOf(similar Hash, data []byte) []byte {
	if len(data) < minEditSize {
		return nil
	}
	if depth := len(w.store.chain(nil, similar)); depth == 0 || depth == maxChain {
		return nil
	}
	room := scratch.Get().(*[]byte)
	defer scratch.Put(room)
	base, err := w.rebuild(*room, similar)
	if err != nil {
		w.store.suspectIfDamaged(err)
		return nil
	}
	*room = base
	// A small remnant of a large base would keep all of the base alive.
	if edit := makeEdit(base, data); len(edit) < len(data)/2 && len(data) > len(base)/2 {
		return edit
	}
	return nil
}

func (w *Writer) write(entry indexEntry, stored []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := fault.At("write object"); err != nil {
		return err
	}
	if w.file == nil {
		if err := w.openPack(); err != nil {
			return err
		}
	}
	if _, err := w.buffer.Write(stored); err != nil {
		return err
	}
	entry.pack, entry.offset, entry.length = w.pack, uint32(w.offset), uint32(len(stored))
	w.entries, w.written = append(w.entries, entry), w.written+int64(len(stored))
	if w.offset = entry.end(); w.offset >= fullPack {
		w.resume = false
		return w.closePack()
	}
	return nil
}

func (w *Writer) openPack() (err error) {
	// A small write is always allowed, so that ordinary turns go on.
	if w.written >= fullPack {
		if free, err := w.store.freeSpace(w.store.dir); err == nil && free < reserve {
			return fmt.Errorf("the disk that holds %s is nearly full", w.store.dir)
		}
	}
	if w.resume {
		w.file, err = os.OpenFile(w.store.packPath(w.pack), os.O_WRONLY, 0)
	} else if err = os.MkdirAll(w.store.packDir(), 0o700); err == nil {
		for err = fs.ErrExist; errors.Is(err, fs.ErrExist); {
			w.pack, w.offset = packID(rand.Uint32()), 0
			w.file, err = os.OpenFile(w.store.packPath(w.pack), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		}
	}
	if err != nil {
		return err
	}
	w.starts[w.pack] = w.offset
	w.buffer = bufio.NewWriterSize(w.file, 128<<10)
	_, err = w.file.Seek(w.offset, 0)
	return err
}

// closePack syncs in the background, while the next pack fills.
func (w *Writer) closePack() error {
	file, isNew := w.file, w.starts[w.pack] == 0
	w.file = nil
	err := w.buffer.Flush()
	w.syncing.Go(func() error {
		err := errors.Join(fault.At("sync pack"), file.Sync(), file.Close())
		if err == nil && isNew {
			return record.SyncDir(w.store.packDir())
		}
		return err
	})
	return err
}

// Commit makes what was put durable: the packs first, then the index. It is
// called once.
func (w *Writer) Commit() error {
	var err error
	if w.file != nil {
		err = w.closePack()
	}
	if err = errors.Join(err, w.syncing.Wait()); err != nil || len(w.entries) == 0 {
		return err
	}
	if err := w.store.appendIndex(w.entries); err != nil {
		return err
	}
	clear(w.starts)
	_, err = w.store.refresh()
	return err
}

// Close takes back whatever was not committed.
func (w *Writer) Close() {
	if w.file != nil {
		_ = w.file.Close()
	}
	_ = w.syncing.Wait()
	w.Reader.Close()
	for id, start := range w.starts {
		w.store.cut(id, start)
	}
}
