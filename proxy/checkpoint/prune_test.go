package checkpoint

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"
)

func (f *fixture) prune(retention Retention) PruneReport {
	f.Helper()
	report, err := f.store.Prune(f.Context(), retention)
	f.ok(err)
	return report
}

// dailyTurns records one turn a day up to today, each with 100 kB of new content.
func (f *fixture) dailyTurns(days int) (turns []Interval) {
	f.Helper()
	for day := range days {
		turn := f.turn(files{"a": noise(uint64(day), 100_000)})
		ended := time.Now().Add(-time.Duration(days-1-day) * 24 * time.Hour)
		f.ok(f.w.PutSpan(Span{Key: strconv.Itoa(day), Before: turn.From, After: turn.To, Started: ended, Ended: ended}))
		turns = append(turns, turn)
	}
	return turns
}

func (f *fixture) spanKeysAre(want ...string) {
	f.Helper()
	spans, err := f.w.Spans()
	f.ok(err)
	var got []string
	for _, span := range spans {
		got = append(got, span.Key)
	}
	if !slices.Equal(got, want) {
		f.Fatalf("spans %v, want %v", got, want)
	}
}

func TestRetention(t *testing.T) {
	for name, retention := range map[string]Retention{
		"by age":  {MaxAge: 36 * time.Hour, IncludeRecent: true},
		"by size": {MaxBytes: 440_000, IncludeRecent: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, files{"shared": "from the start"})
			turns := f.dailyTurns(6)
			stale := f.w
			f.reopen()
			if report := f.prune(retention); report.Spans != 4 || report.Freed < 300_000 || report.Remaining > 310_000 {
				t.Fatalf("%+v", report)
			}
			f.w = stale // Another process must cope with the packs having moved.
			f.spanKeysAre("4", "5")
			_, err := f.w.Plan(t.Context(), PlanRequest{Undo: turns[3:]})
			f.fails(err, ErrMissing)
			f.rewind(turns[4:]...)
			f.holds(files{"shared": "from the start", "a": noise(3, 100_000)})
			f.verifies()
		})
	}
}

func TestRecentSnapshotsAreNeverPrunedUnasked(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	held := f.capture()
	f.dailyTurns(3)
	f.prune(Retention{MaxAge: time.Nanosecond, MaxBytes: 1})
	f.spanKeysAre("2")
	f.rewind(Interval{From: held})
	f.holds(files{"a": "0"})
}

func TestPruningWithNothingToDoWritesNothing(t *testing.T) {
	f := newFixture(t, nil)
	f.dailyTurns(2)
	unlock, err := f.w.writing.Acquire(t.Context()) // It must not even wait.
	f.ok(err)
	defer unlock()
	before := f.copyOf(f.state)
	f.prune(Retention{})
	f.same(f.copyOf(f.state), before)
}

func TestPruningEverythingLeavesOtherStateAlone(t *testing.T) {
	f := newFixture(t, files{"b": "0"})
	f.dailyTurns(2)
	foreign := filepath.Join(f.state, "operations")
	f.ok(os.WriteFile(foreign, nil, 0o600))
	abandoned, err := f.w.TempDir()
	f.ok(err)
	f.ok(os.Chtimes(abandoned, time.Unix(1, 0), time.Unix(1, 0)))
	users := filepath.Join(f.state, "tmp", "2020")
	f.ok(os.Mkdir(users, 0o700))
	f.ok(os.Chtimes(users, time.Unix(1, 0), time.Unix(1, 0)))
	inUse, err := f.w.TempDir()
	f.ok(err)
	for _, listed := range []int{1, 0} {
		report := f.prune(Retention{MaxAge: time.Nanosecond, IncludeRecent: true})
		if all, _ := f.store.Workspaces(); report.Remaining > 500 || len(all) != listed {
			t.Fatalf("%+v, and %d workspaces", report, len(all))
		}
	}
	for path, want := range map[string]bool{foreign: true, users: true, inUse: true, abandoned: false} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Fatalf("%s: %v", path, err)
		}
	}
	want := f.copy()
	f.rewind(f.turn(files{"b": gone}))
	f.is(want)
}

func TestContentPrunedWhileIgnoredIsStoredAgain(t *testing.T) {
	f := newFixture(t, files{"a": "precious"})
	settle()
	f.capture()
	f.write(files{".gitignore": "a"})
	f.capture()
	f.prune(Retention{IncludeRecent: true})
	f.capture()
	f.write(files{".gitignore": gone})
	f.capture()
	f.verifies()
}

func TestTheQuotaSparesALongTurnThatIsStillRunning(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	f.ok(f.w.PutSpan(Span{Key: "running", Before: f.capture(), Started: time.Now().Add(-3 * time.Hour)}))
	f.ok(f.w.PutSpan(Span{Key: "abandoned", Before: f.capture(), Started: time.Now().Add(-72 * time.Hour)}))
	f.prune(Retention{MaxBytes: 1})
	f.spanKeysAre("running")
	f.prune(Retention{MaxAge: time.Nanosecond, IncludeRecent: true})
	f.spanKeysAre()
}
