package pack

import (
	"errors"
	"math/rand/v2"
	"testing"

	"dsh-rollback/proxy/checkpoint/fault"
)

// everyOtherKept stores objects of half a batch each in one pack.
func everyOtherKept(t *testing.T, dir string) (kept []Hash) {
	t.Helper()
	w, err := New(dir).Writer()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	random, data := rand.NewChaCha8([32]byte{}), make([]byte, minBatch/2)
	for i := range 10 {
		_, _ = random.Read(data)
		hash, failure := w.Put(data, Hash{})
		if err = errors.Join(err, failure); i%2 == 1 {
			kept = append(kept, hash)
		}
	}
	if err := errors.Join(err, w.Commit()); err != nil {
		t.Fatal(err)
	}
	return kept
}

// sweepWithoutRoom is a new process, which first reads all that is to be kept.
func sweepWithoutRoom(t *testing.T, dir string, kept []Hash) error {
	t.Helper()
	s := New(dir)
	s.freeSpace = func(string) (uint64, error) { return 0, nil }
	r, err := s.Reader()
	marks := r.NewMarks()
	for _, hash := range kept {
		_, failure := r.Get(nil, hash)
		err = errors.Join(err, failure)
		marks.Keep(hash)
	}
	if r.Close(); err != nil {
		t.Fatal(err)
	}
	return s.Sweep(t.Context(), marks, 0)
}

func TestASweepInBatchesCanStopAtAnyStep(t *testing.T) {
	stopped := errors.New("stopped")
	for failAt := 1; ; failAt++ {
		dir := t.TempDir()
		kept := everyOtherKept(t, dir)
		steps, batches := 0, 0
		stop := fault.Inject(func(step string) error {
			if step == "rewrite pack" {
				batches++
			}
			if steps++; steps == failAt {
				return stopped
			}
			return nil
		})
		err := sweepWithoutRoom(t, dir, kept)
		stop()
		if failure := errors.Join(sweepWithoutRoom(t, dir, kept), sweepWithoutRoom(t, dir, kept)); failure != nil {
			t.Fatal(failure)
		}
		sizes, _ := New(dir).packSizes()
		var total int64
		for _, size := range sizes {
			total += size
		}
		if total >= 3*minBatch {
			t.Fatalf("after a stop at step %d, %d bytes are left", failAt, total)
		}
		if !errors.Is(err, stopped) {
			if err != nil || batches != 3 {
				t.Fatalf("%d batches, %v", batches, err)
			}
			return
		}
	}
}
