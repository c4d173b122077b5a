package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"dsh-rollback/proxy/checkpoint/fault"
)

func (f *fixture) onlyPack() string {
	f.Helper()
	packs, _ := filepath.Glob(filepath.Join(f.w.home, "packs", "*"))
	if len(packs) != 1 {
		f.Fatalf("packs: %v", packs)
	}
	return packs[0]
}

// flip damages a file where it holds some bytes.
func (f *fixture) flip(path, where string) {
	f.Helper()
	data, err := os.ReadFile(path)
	f.ok(err)
	data[bytes.Index(data, []byte(where))] ^= 1
	f.ok(os.WriteFile(path, data, 0o600))
}

func TestADamagedCheckpointIsRefusedAndLaterOnesAreWhole(t *testing.T) {
	old := noise(1, 500)
	for name, damage := range map[string]func(*fixture){
		"store emptied": func(f *fixture) { f.ok(os.RemoveAll(f.state)) },
		"pack removed":  func(f *fixture) { f.ok(os.Remove(f.onlyPack())) },
		"pack cut":      func(f *fixture) { f.ok(os.Truncate(f.onlyPack(), 100)) },
		"content":       func(f *fixture) { f.flip(f.onlyPack(), old) },
		"listing":       func(f *fixture) { f.flip(f.onlyPack(), "unchanged") },
		"index removed": func(f *fixture) { f.ok(os.Remove(filepath.Join(f.w.home, "index"))) },
		"ledger cut":    func(f *fixture) { f.ok(os.Truncate(filepath.Join(f.w.home, "ledger"), 30)) },
	} {
		for _, restart := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", restart ", restart), func(t *testing.T) {
				t.Parallel()
				f := newFixture(t, files{"a": old, "unchanged": noise(2, 500)})
				settle()
				turn := f.turn(files{"a": "1", "b": "1"})
				want := f.copy()
				if restart {
					f.reopen()
				}
				damage(f)
				plan, err := f.w.Plan(t.Context(), PlanRequest{Undo: []Interval{turn}})
				if err == nil {
					_, err = f.restore(plan, allPaths(plan))
				}
				f.fails(err, ErrMissing)
				f.is(want)
				f.rewind(f.turn(files{"unchanged": gone, "a": gone}))
				f.is(want)
			})
		}
	}
}

func TestOneDamagedObjectCastsDoubtOnAll(t *testing.T) {
	zeroPack := func(f *fixture) {
		f.ok(os.WriteFile(f.onlyPack(), make([]byte, fileSize(f.onlyPack())), 0o600))
	}
	for name, damage := range map[string]func(*fixture, Interval){
		"met by the next capture": func(f *fixture, _ Interval) { zeroPack(f) },
		"met by a restore before a restart": func(f *fixture, turn Interval) {
			f.flip(f.onlyPack(), noise(1, 500))
			f.flip(f.onlyPack(), noise(2, 500))
			plan := f.plan(turn)
			_, err := f.restore(plan, allPaths(plan))
			f.fails(err, ErrMissing)
			f.reopen()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, files{"a": noise(1, 500), "d/b": noise(2, 500)})
			turn := f.turn(files{"a": "1"})
			settle()
			f.capture()
			damage(f, turn)
			want := f.copy()
			f.rewind(f.turn(files{"d/b": gone}))
			f.is(want)
			if f.w.objects.Suspect() {
				t.Error("every capture would verify the store")
			}
		})
	}
}

func TestMendingKeepsTheCheckpointThatWasInTime(t *testing.T) {
	f := newFixture(t, files{"a": "0", "b": noise(1, 500)})
	settle()
	f.capture()
	f.flip(f.onlyPack(), noise(1, 500))
	f.ok(os.WriteFile(filepath.Join(f.w.home, "suspect"), nil, 0o600))
	f.write(files{"a": "by hand"})
	want := f.copy()
	agent := sync.OnceFunc(func() { f.write(files{"a": "by the agent", "c": "too"}) })
	snapshot, err := f.w.Capture(t.Context(), func(int) { agent() })
	f.ok(err)
	f.write(files{"b": gone})
	f.rewind(Interval{From: snapshot.ID})
	f.is(want)
}

func TestAPruneBesideAReaderIsNoDamage(t *testing.T) {
	f := newFixture(t, files{"kept": "0", "junk": noise(1, 50_000)})
	f.capture()
	f.write(files{"junk": gone})
	snapshot, err := f.w.Snapshot(f.capture())
	f.ok(err)
	other, err := Open(f.state, Options{})
	f.ok(err)
	f.ok(f.w.Browse(t.Context(), func(content Content) error {
		before := f.onlyPack()
		if _, err := other.Prune(t.Context(), Retention{IncludeRecent: true}); err != nil || f.onlyPack() == before {
			t.Fatalf("the pack was not rewritten: %v", err)
		}
		_, err := content.Find(snapshot, "kept")
		return err
	}))
	if f.w.objects.Suspect() {
		t.Error("the next prompt would wait for the store to be verified")
	}
}

func TestUnknownSnapshotsAreMissingNotEmpty(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	known := f.capture()
	for _, interval := range []Interval{{"", known}, {"../../x", known}, {known, "nope"}} {
		_, err := f.w.Plan(t.Context(), PlanRequest{Undo: []Interval{interval}})
		f.fails(err, ErrMissing)
	}
	f.fails(f.w.PutSpan(Span{Key: "k", Before: "nope"}), ErrMissing)
}

func TestTheRescueCopyDoesNotRestOnDamagedContent(t *testing.T) {
	for _, atOnce := range []bool{false, true} {
		precious := noise(1, 500)
		f := newFixture(t, nil)
		turn := f.turn(files{"a": precious})
		settle()
		f.capture()
		f.flip(f.onlyPack(), precious)
		plan := f.plan(turn)
		plan.AtOnce = atOnce
		restore, err := f.restore(plan, allPaths(plan))
		f.ok(err)
		f.holds(files{})
		f.reopen()
		f.rewind(restore)
		f.holds(files{"a": precious})
	}
}

func TestVerifyFindsDamageAndTheNextCaptureMendsIt(t *testing.T) {
	content := noise(1, 500)
	f := newFixture(t, files{"a": content})
	settle()
	id := f.capture()
	f.flip(f.onlyPack(), content)
	var done, total int
	report, err := f.w.Verify(t.Context(), func(d, t int) { done, total = d, t })
	if f.ok(err); report.DamagedObjects != 1 || len(report.Broken) != 1 || report.Broken[0] != id || done != 2 || total != 2 {
		t.Fatalf("%+v, progress %d of %d", report, done, total)
	}
	f.reopen()
	f.capture()
	f.verifies()
}

// TestAFullDiskAtEveryWrite fails one write, or that and all later ones until
// the operation returns.
func TestAFullDiskAtEveryWrite(t *testing.T) {
	for _, lasting := range []bool{false, true} {
		f := newFixture(t, files{"a": "0", "b": "0", "d/c": "0"})
		before := f.copy()
		turn := f.turn(files{"a": "1", "b": "1", "d": "a file", "e/f": "1"})
		after, plan := f.copy(), f.plan(turn)
		for failAt := int64(1); ; failAt++ {
			var steps atomic.Int64
			stop := fault.Inject(func(string) error {
				if step := steps.Add(1); step == failAt || lasting && step > failAt {
					return syscall.ENOSPC
				}
				return nil
			})
			_, err := f.restore(plan, allPaths(plan))
			if stop(); lasting || err == nil {
				f.capture()
			}
			if err == nil {
				if f.is(before); failAt < 20 {
					t.Fatalf("the restore passed with write %d failing", failAt)
				}
				break
			}
			f.fails(err, ErrRestoreFailed)
			f.is(after)
			if spans, _ := f.w.Spans(); len(spans) > 0 {
				t.Fatalf("a failed restore left %+v", spans)
			}
		}
		f.verifies()
	}
}

func TestFailingCapturesPileNothingUp(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	f.capture()
	stored := f.copyOf(f.state)
	for i, failing := range []string{"write object", "sync pack", "append record", "sync record"} {
		f.write(files{"big": noise(uint64(i), 3<<20)})
		stop := fault.Inject(func(step string) error {
			if step == failing {
				return syscall.ENOSPC
			}
			return nil
		})
		_, err := f.w.Capture(t.Context(), nil)
		stop()
		f.fails(err, syscall.ENOSPC)
		f.same(f.copyOf(f.state), stored)
	}
	want := f.copy()
	f.rewind(f.turn(files{"big": gone}))
	f.is(want)
}

func TestACancelledCaptureStopsAndStoresNothing(t *testing.T) {
	all := files{}
	for i := range 600 {
		all[fmt.Sprint(i%7, "/", i)] = fmt.Sprint(i)
	}
	f := newFixture(t, all)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := f.w.Capture(ctx, func(int) { cancel() }); !errors.Is(err, context.Canceled) || f.storeSize() > 500 {
		t.Fatalf("got %v, and %d bytes stored", err, f.storeSize())
	}
	var reports []int
	_, err := f.w.Capture(t.Context(), func(files int) { reports = append(reports, files) })
	if f.ok(err); len(reports) < 2 || reports[len(reports)-1] != 600 {
		t.Fatalf("progress: %v", reports)
	}
	f.verifies()
}
