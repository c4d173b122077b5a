package record

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

type follower struct {
	Log
	records []string
}

func (f *follower) read(t *testing.T) []string {
	t.Helper()
	err := f.Read(func() { f.records = nil }, func(record []byte) error {
		f.records = append(f.records, string(record))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return f.records
}

func (f *follower) add(t *testing.T, record string) {
	t.Helper()
	f.read(t)
	if err := f.Append([]byte(record)); err != nil {
		t.Fatal(err)
	}
}

func (f *follower) expect(t *testing.T, want ...string) {
	t.Helper()
	if got := f.read(t); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func logOf(t *testing.T, data []byte) *follower {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return &follower{Log: Log{Path: path}}
}

func framed(records ...string) []byte {
	data := make([]byte, generationSize)
	for _, record := range records {
		data = frame(data, [][]byte{[]byte(record)})
	}
	return data
}

func TestAnAppendCutAnywhereLosesOnlyItself(t *testing.T) {
	whole := framed("first", "second")
	for size := len(framed("first")); size < len(whole); size++ {
		log := logOf(t, whole[:size])
		log.add(t, "3")
		if log.expect(t, "first", "3"); log.Damaged != 0 {
			t.Fatal("a torn append counts as damage")
		}
	}
}

func TestDamageCostsOneRecord(t *testing.T) {
	for at := len(framed("first")); at < len(framed("first", "second")); at++ {
		data := framed("first", "second", "third")
		data[at] ^= 0x10
		log := logOf(t, data)
		if log.expect(t, "first", "third"); log.Damaged != 1 {
			t.Fatalf("damage at %d was counted %d times", at, log.Damaged)
		}
	}
}

func TestAReaderNoticesRecordsThatWereTakenBack(t *testing.T) {
	reader := logOf(t, framed("first", "failed"))
	reader.expect(t, "first", "failed")
	if err := os.WriteFile(reader.Path, framed("first", "a longer one"), 0o600); err != nil {
		t.Fatal(err)
	}
	reader.expect(t, "first", "a longer one")
	if err := (&Log{Path: reader.Path}).Replace([]byte("FIRST"), []byte("a longer one")); err != nil {
		t.Fatal(err)
	}
	reader.expect(t, "FIRST", "a longer one")
}

func FuzzLog(f *testing.F) {
	f.Add(framed("first", "", "third"))
	f.Add([]byte("short"))
	f.Fuzz(func(t *testing.T, data []byte) {
		log := logOf(t, data)
		want := append(slices.Clone(log.read(t)), "appended")
		log.add(t, "appended")
		log.expect(t, want...)
		(&follower{Log: Log{Path: log.Path}}).expect(t, want...)
	})
}
