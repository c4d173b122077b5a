package pack

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
)

// putMegabytes stores incompressible objects, and returns the last.
func putMegabytes(w *Writer, count int) (last []byte, err error) {
	random := rand.NewChaCha8([32]byte{})
	last = make([]byte, 1<<20)
	for i := 0; i < count && err == nil; i++ {
		_, _ = random.Read(last)
		_, err = w.Put(last, Hash{})
	}
	return last, err
}

func TestALargeWriteSpansPacksOrStopsShortOfAFullDisk(t *testing.T) {
	for free, wantPacks := range map[uint64]int{reserve - 1: 0, reserve: 2} {
		s := New(t.TempDir())
		s.freeSpace = func(string) (uint64, error) { return free, nil }
		w, err := s.Writer()
		if err != nil {
			t.Fatal(err)
		}
		last, err := putMegabytes(w, 34)
		if err == nil {
			err = w.Commit()
		}
		got, _ := w.Get(nil, Sum(last))
		w.Close()
		refused := err != nil && strings.Contains(err.Error(), "nearly full")
		if packs, _ := s.packSizes(); len(packs) != wantPacks || refused != (wantPacks == 0) || bytes.Equal(got, last) == refused {
			t.Fatalf("with %d bytes free: %d packs, %v", free, len(packs), err)
		}
	}
}
