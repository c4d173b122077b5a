package pack

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"testing"
)

var sample = bytes.Repeat([]byte("a line of text\n"), 200)

func FuzzEdit(f *testing.F) {
	f.Add(sample, slices.Concat(sample[:999], []byte("new"), sample[999:]))
	f.Add(sample, sample[:640])
	f.Fuzz(func(t *testing.T, base, data []byte) {
		edit, err := decompress(nil, compress(nil, makeEdit(base, data)))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := applyEdit(slices.Clone(base), edit); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("got %q, %v", got, err)
		}
		if got, _ := applyEdit(slices.Clone(base), data); len(got) > len(base)+len(data) {
			t.Fatalf("a malformed edit gave %d bytes", len(got))
		}
	})
}

// FuzzPack reads arbitrary bytes as a pack, through an arbitrary index record.
func FuzzPack(f *testing.F) {
	edited := append(slices.Clone(sample), "more"...)
	whole, edit := compress(nil, sample), compress(nil, makeEdit(sample, edited))
	f.Add(slices.Concat(whole, edit), encodeIndex([]indexEntry{
		{Sum(sample), location{1, 0, uint32(len(whole)), checksum(Sum(sample), whole)}, Hash{}},
		{Sum(edited), location{1, uint32(len(whole)), uint32(len(edit)), checksum(Sum(edited), edit)}, Sum(sample)},
		{Hash{1}, location{1, 0, 1, 0}, Hash{1}}, // its own base
	})[0])
	f.Fuzz(func(t *testing.T, packed, index []byte) {
		s := New(t.TempDir())
		if err := errors.Join(os.Mkdir(s.packDir(), 0o700), os.WriteFile(s.packPath(1), packed, 0o600), s.index.Replace(index)); err != nil {
			t.Fatal(err)
		}
		r, err := s.Reader()
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		for _, entry := range s.entries() {
			// A true checksum lets the damage reach the decoders.
			entry.checksum = checksum(entry.hash, packed[entry.offset:entry.end()])
			s.add(entry)
		}
		for _, entry := range s.entries() {
			r.NewMarks().Keep(entry.hash)
			if data, err := r.Get(nil, entry.hash); !errors.Is(err, ErrMissing) && Sum(data) != entry.hash {
				t.Fatalf("got other bytes, and %v", err)
			}
		}
	})
}
