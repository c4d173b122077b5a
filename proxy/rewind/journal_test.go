package rewind

import (
	"context"
	"errors"
	"reflect"
	"testing"
	"time"
)

func openJournal(t *testing.T, dir string) *Journal {
	t.Helper()
	journal, err := OpenJournal(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = journal.Close() })
	return journal
}

// Whatever a crash left in the journal, later records are read, and nothing that reads it panics or loops.
func FuzzJournal(f *testing.F) {
	f.Add([]byte(`{"id":"a","state":"finished","from":"s1","to":"s2","dropped":["k"]}` + "\n" + `{"id":"b","sta`))
	f.Add([]byte(`{"id":"a","state":"finished","undoes":"b"}` + "\n" + `{"id":"b","state":"finished","undoes":"a"}`))
	f.Add([]byte("\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, leftovers []byte) {
		dir := t.TempDir()
		writer := openJournal(t, dir)
		if _, err := writer.file.Write(leftovers); err != nil {
			t.Fatal(err)
		}
		if err := writer.write(Operation{ID: "next", State: finished, Kind: Edit}); err != nil {
			t.Fatal(err)
		}
		operations, err := openJournal(t, dir).read()
		if op, _ := operations.find("next"); err != nil || op.Kind != Edit {
			t.Fatalf("got %+v, %v", operations, err)
		}
		for _, op := range operations {
			operations.undone(op)
			operations.lineOf(op.To)
			operations.successor(op.From)
		}
	})
}

func TestTwoProxiesShareAJournal(t *testing.T) {
	dir := t.TempDir()
	first, second := openJournal(t, dir), openJournal(t, dir)
	unlock, err := first.writing.Acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	for _, state := range []state{begun, finished} {
		if err := first.write(Operation{ID: "a", State: state}); err != nil {
			t.Fatal(err)
		}
		if operations, err := second.read(); err != nil || len(operations) != 1 || operations[0].State != state {
			t.Fatalf("the other proxy read %+v, %v", operations, err)
		}
	}

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := second.writing.Acquire(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("locking while the other proxy rewinds: %v", err)
	}
}

func TestAReleasedJournalLineIsReadWhole(t *testing.T) {
	const line = `{"id":"a","state":"finished","kind":"undo","time":"2027-01-02T03:04:05Z","dir":"/project","files":true,"undoes":"z",` +
		`"from":"s1","to":"s2","keepSource":true,"parent":"p","dropped":["k"],"droppedAt":"2027-01-01T00:00:00Z",` +
		`"child":{"of":"s0","siblings":["s3"],"lastTurn":"p"}}`
	journal := openJournal(t, t.TempDir())
	if _, err := journal.file.WriteString(line + "\n"); err != nil {
		t.Fatal(err)
	}
	want := history{{
		ID: "a", State: finished, Kind: Undo, Time: time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC), Dir: "/project", Files: true, Undoes: "z",
		From: "s1", To: "s2", KeepSource: true, Parent: "p", Dropped: []string{"k"}, DroppedAt: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC),
		Child: &child{Of: "s0", Siblings: []string{"s3"}, LastTurn: "p"},
	}}
	if got, err := journal.read(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
