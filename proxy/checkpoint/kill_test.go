package checkpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"dsh-rollback/proxy/checkpoint/fault"
)

const childJobVariable = "CHECKPOINT_TEST_CHILD"

// childJob is work for another process, which kills itself before a write.
type childJob struct {
	Operation, State, Dir string
	Undo                  Interval
	// KillAt counts the writes named Step, or all writes. 0 never kills.
	KillAt int64
	Step   string
}

func runChild(description string) {
	var job childJob
	var steps atomic.Int64
	err := json.Unmarshal([]byte(description), &job)
	fault.Inject(func(step string) error {
		if (job.Step == "" || job.Step == step) && steps.Add(1) == job.KillAt {
			fmt.Print("killed")
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			time.Sleep(time.Minute)
		}
		return nil
	})
	if err = errors.Join(err, job.run(context.Background())); err != nil {
		fmt.Print(err)
		os.Exit(3)
	}
	os.Exit(0)
}

func (job childJob) run(ctx context.Context) error {
	store, err := Open(job.State, Options{})
	if err != nil {
		return err
	}
	w, err := store.Workspace(job.Dir)
	if err != nil {
		return err
	}
	switch job.Operation {
	case "capture":
		_, err = w.Capture(ctx, nil)
	case "restore":
		var plan *Plan
		if plan, err = w.Plan(ctx, PlanRequest{Undo: []Interval{job.Undo}}); err == nil {
			_, err = w.Restore(ctx, plan, allPaths(plan), Span{Key: "child"})
		}
	case "recover":
		_, _, err = w.Span("child")
	case "prune":
		_, err = store.Prune(ctx, Retention{IncludeRecent: true})
	case "churn":
		for i := 0; i < 15 && err == nil; i++ {
			err = churn(ctx, store, w, fmt.Sprint(os.Getpid(), "-", i))
		}
	}
	return errors.Join(err, store.Close())
}

func (f *fixture) childCommand(job childJob) *exec.Cmd {
	job.State, job.Dir = f.state, f.dir
	description, _ := json.Marshal(job)
	command := exec.CommandContext(f.Context(), os.Args[0])
	command.Env = append(os.Environ(), childJobVariable+"="+string(description), "GORACE=atexit_sleep_ms=0")
	return command
}

func (f *fixture) child(job childJob) (killed bool) {
	f.Helper()
	out, err := f.childCommand(job).CombinedOutput()
	if err != nil && string(out) != "killed" {
		f.Fatalf("%s: %v: %s", job.Operation, err, out)
	}
	return err != nil
}

// atEveryWrite kills one process at the first write, the next at the second, and
// so on until one survives; and again with the next seed, until there were enough kills.
func atEveryWrite(t *testing.T, kills int, scenario func(t *testing.T, random *rand.Rand, killAt int64) (killed bool)) {
	t.Helper()
	t.Parallel()
	for seed := uint64(0); kills > 0; seed++ {
		for killAt, killed := int64(1), true; killed; killAt++ {
			passed := t.Run(fmt.Sprintf("seed %d write %d", seed, killAt), func(t *testing.T) {
				killed = scenario(t, rand.New(rand.NewPCG(seed, 1)), killAt)
			})
			if !passed || killAt == 1 && !killed {
				t.Fatal("stopped at a failure, or at a scenario that writes nothing")
			}
			if killed {
				kills--
			}
		}
	}
}

func TestKillsDuringRestore(t *testing.T) {
	atEveryWrite(t, 130, func(t *testing.T, random *rand.Rand, killAt int64) bool {
		f := newFixture(t, files{"kept/modified": "0", "deleted/a": "0", "to folder": "0"})
		f.scramble(random, 4)
		before := f.copy()
		turn := f.during(func() {
			f.write(files{"kept/modified": "1", "deleted": gone, "to folder": "/", "to folder/a": "1"})
			f.scramble(random, 1)
		})
		after := f.copy()
		killed := f.child(childJob{Operation: "restore", Undo: turn, KillAt: killAt})
		if killAt%3 == 0 {
			f.child(childJob{Operation: "recover", KillAt: 1 + rand.New(rand.NewPCG(uint64(killAt), 0)).Int64N(30)})
		}
		span, committed, err := f.w.Span("child")
		if f.ok(err); committed {
			f.is(before)
			f.rewind(Interval{span.Before, span.After})
		}
		f.is(after)
		f.verifies()
		return killed
	})
}

func TestKillsDuringCapture(t *testing.T) {
	atEveryWrite(t, 40, func(t *testing.T, random *rand.Rand, killAt int64) bool {
		f := newFixture(t, nil)
		f.scramble(random, 6)
		before, first := f.copy(), ID("")
		if random.IntN(2) == 0 {
			first = f.capture()
		}
		f.scramble(random, 6)
		after := f.copy()
		killed := f.child(childJob{Operation: "capture", KillAt: killAt})
		f.verifies()
		f.rewind(f.during(func() { f.scramble(random, 10) }))
		f.is(after)
		if first != "" {
			f.rewind(Interval{From: first})
			f.is(before)
		}
		return killed
	})
}

func TestKillsDuringPrune(t *testing.T) {
	atEveryWrite(t, 40, func(t *testing.T, random *rand.Rand, killAt int64) bool {
		f := newFixture(t, files{"early": noise(1, 9000), "edited": noise(2, 3000)})
		f.scramble(random, 4)
		old := f.turn(files{"early": gone, "edited": noise(2, 3000) + "more"})
		f.ok(f.w.PutSpan(Span{Key: "old", Before: old.From, After: old.To, Started: time.Now().Add(-2 * DefaultMaxAge)}))
		before := f.copy()
		kept := f.during(func() { f.scramble(random, 3) })
		f.ok(f.w.PutSpan(Span{Key: "kept", Before: kept.From, After: kept.To, Started: time.Now()}))
		killed := f.child(childJob{Operation: "prune", KillAt: killAt})
		f.verifies()
		f.prune(Retention{IncludeRecent: true})
		if size := f.storeSize(); size > 9000 {
			t.Fatalf("the next prune left %d bytes", size)
		}
		f.rewind(kept)
		f.is(before)
		return killed
	})
}

func TestRecoveryKeepsWhatTheUserDidMeanwhile(t *testing.T) {
	f := newFixture(t, files{"edited": "0", "removed": "0", "untouched": "0", "recreated": "0"})
	turn := f.turn(files{"edited": "1", "removed": "1", "untouched": "1", "recreated": gone, "added": "1", "folder/a": "1"})
	f.killBeforeCommit(turn)
	f.write(files{"edited": "mine", "removed": gone, "recreated": "mine", "added": "mine", "folder": "a file"})
	spans, err := f.w.Spans()
	f.ok(err)
	f.holds(files{"edited": "mine", "untouched": "1", "recreated": "mine", "added": "mine", "folder": "a file"})
	if len(spans) != 1 || !strings.HasPrefix(spans[0].Key, "interrupted:") {
		t.Fatalf("spans: %+v", spans)
	}
	f.prune(Retention{IncludeRecent: true})
	f.rewind(Interval{From: spans[0].Before})
	f.holds(files{"edited": "1", "removed": "1", "untouched": "1", "added": "1", "folder/a": "1"})
}

func TestRecoveryAfterTheTemporaryFilesWereCleanedAway(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	f.killBeforeCommit(f.turn(files{"a": "1"}))
	for name := range maps.Keys(f.copy()) {
		if name != "a" {
			f.write(files{name: gone})
		}
	}
	f.capture()
	f.holds(files{"a": "1"})
}

// killBeforeCommit leaves a restore with every file in place and no record of it.
func (f *fixture) killBeforeCommit(turn Interval) {
	f.Helper()
	want := f.copy()
	// The plan, the result's index, the rescue copy and the journal come first.
	for appends := int64(3); ; appends++ {
		if killed := f.child(childJob{Operation: "restore", Undo: turn, Step: "append record", KillAt: appends}); !killed {
			f.Fatal("the restore was never caught before its commit")
		}
		for name := range f.copy() {
			if strings.HasSuffix(name, ".old") {
				return
			}
		}
		f.capture()
		f.is(want)
	}
}

func churn(ctx context.Context, store *Store, w *Workspace, key string) error {
	before, err := w.Capture(ctx, nil)
	if err != nil {
		return err
	}
	if err := os.WriteFile(w.Dir()+"/"+key, []byte(noise(rand.Uint64(), 2000)), 0o644); err != nil {
		return err
	}
	after, err := w.Capture(ctx, nil)
	if err != nil {
		return err
	}
	if err := w.PutSpan(Span{Key: key, Before: before.ID, After: after.ID, Started: time.Now()}); err != nil {
		return err
	}
	_, err = store.Prune(ctx, Retention{MaxBytes: 1})
	return err
}

func TestSeveralProcessesShareAStore(t *testing.T) {
	f := newFixture(t, nil)
	failures := make(chan error)
	for range 3 {
		go func() {
			out, err := f.childCommand(childJob{Operation: "churn"}).CombinedOutput()
			if err != nil {
				err = fmt.Errorf("%w: %s", err, out)
			}
			failures <- err
		}()
		go func() {
			var err error
			for i := 0; i < 5 && err == nil; i++ {
				err = churn(t.Context(), f.store, f.w, fmt.Sprint(rand.Uint64()))
			}
			failures <- err
		}()
	}
	var err error
	for range 6 {
		err = errors.Join(err, <-failures)
	}
	f.ok(err)
	spans, err := f.w.Spans()
	if f.ok(err); len(spans) != 60 {
		t.Fatalf("%d spans, want 60", len(spans))
	}
	f.verifies()
}
