package checkpoint

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestANewerFormatIsRefused(t *testing.T) {
	f := newFixture(t, nil)
	f.ok(os.WriteFile(filepath.Join(f.state, "format"), []byte("2\n"), 0o600))
	if _, err := Open(f.state, Options{}); err == nil || !strings.Contains(err.Error(), "upgrade dsh-rollback") {
		t.Fatalf("got %v", err)
	}
}

func TestAWorkspaceHasOneIdentity(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	link := filepath.Join(t.TempDir(), "link")
	f.ok(os.Symlink(f.dir, link))
	if w, err := f.store.Workspace(link + "/"); w != f.w {
		t.Fatalf("a link gives another workspace: %v", err)
	}
	for _, dir := range []string{"", f.path("a"), f.path("absent")} {
		if _, err := f.store.Workspace(dir); err == nil {
			t.Errorf("%q was taken for a workspace", dir)
		}
	}
	f.capture()
	f.dir = f.w.Dir()
	f.ok(os.RemoveAll(f.dir))
	f.reopen()
	if all, err := f.store.Workspaces(); len(all) != 1 || all[0] != f.w {
		t.Fatalf("workspaces: %v, %v", all, err)
	}
	if _, err := f.w.Capture(t.Context(), nil); err == nil {
		t.Fatal("a folder that is gone was captured")
	}
	f.ok(f.w.Remove(t.Context()))
	if all, err := f.store.Workspaces(); len(all) != 0 || err != nil {
		t.Fatalf("after Remove: %v, %v", all, err)
	}
}

func TestSpansAreSharedAndSorted(t *testing.T) {
	f := newFixture(t, nil)
	turn := f.turn(files{"a": "1", "d/b": "1"})
	first := f.w
	f.reopen()
	late := Span{Key: "a", Kind: KindTurn, Session: "s", Turn: 2, Label: "说明", Follows: "b", Before: turn.From, Late: true, Unwatched: true, Started: time.Unix(20, 1)}
	early := Span{Key: "b", Started: time.Unix(10, 0)}
	expect := func(want ...Span) {
		t.Helper()
		if got, err := f.w.Spans(); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	}
	f.ok(first.PutSpan(late))
	expect(late)
	f.ok(first.PutSpan(early))
	expect(early, late)
	late.After, late.Ended = turn.To, time.Unix(30, 0)
	f.ok(first.PutSpan(late))
	late.Changed = 2
	expect(early, late)
}

func TestTheStatCacheMissesNoChange(t *testing.T) {
	f := newFixture(t, files{"in place": "0", "swapped": "0", "d/a": "0"})
	past := time.Now().Add(-time.Hour)
	backdate := func(paths ...string) {
		for _, path := range paths {
			f.ok(os.Chtimes(f.path(path), past, past))
		}
	}
	backdate("in place", "swapped", "d")
	settle()
	start := f.capture()
	f.reopen()
	f.write(files{"in place": "1", "other": "1", "d/b": "1"})
	f.ok(os.Rename(f.path("other"), f.path("swapped")))
	backdate("in place", "swapped", "d")
	settle()
	f.planIs(f.plan(Interval{From: start}), "delete d/b turn", "modify in place turn", "modify swapped turn")
}

func TestTheStatCacheSurvivesARestart(t *testing.T) {
	f := newFixture(t, files{"a": "0", "d/b": "0"})
	settle()
	f.capture()
	f.reopen()
	f.write(files{"a": "1"})
	if f.capture(); f.w.scanner.Unsaved() != 1 {
		t.Fatalf("%d files were read, want 1", f.w.scanner.Unsaved())
	}
	f.reopen()
	f.flip(filepath.Join(f.w.home, "cache"), "b")
	f.captures("a", "d/b")
}

func TestASmallEditCostsLittleDisk(t *testing.T) {
	all := files{"large": noise(1, 3<<20)}
	for i := range 1500 {
		all[fmt.Sprint("flat/", i)] = fmt.Sprint(i)
	}
	f := newFixture(t, all)
	settle() // Else the stat cache is written again, and counted.
	f.capture()
	before := f.storeSize()
	f.turn(files{"large": all["large"][:2<<20] + "edit" + all["large"][2<<20+4:], "flat/700": "edit", "copy": all["large"]})
	if cost := f.storeSize() - before; cost > 4<<10 {
		t.Fatalf("the turn cost %d bytes", cost)
	}
}
