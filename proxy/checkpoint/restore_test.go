package checkpoint

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"dsh-rollback/proxy/checkpoint/fault"
)

func noise(seed uint64, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data)
	return "n" + string(data[1:])
}

func TestBytesNamesAndKindsComeBack(t *testing.T) {
	f := newFixture(t, files{
		".gitattributes": "* text=auto\n*.bin filter=lfs\n", "mixed.txt": "\ufeffa\r\nb\nc\r", "empty": "",
		"one chunk.bin": noise(1, 1<<20), "just over.bin": noise(2, 1<<20+1), "two chunks.bin": noise(3, 2<<20),
		"说明.md": "0", "-rf": "0", "Readme": "0", "link": "->mixed.txt", "dangling": "->nowhere",
		"to folder": "0", "to file/a": "0", "to link/a": "0", "hollow": "/", "run.sh": "0", "moved/a": "0",
	})
	f.ok(os.Chmod(f.path("run.sh"), 0o750))
	before := f.copy()
	turn := f.during(func() {
		f.write(files{
			"mixed.txt": "a\nb\nc\n", "empty": "x", "one chunk.bin": gone, "just over.bin": "x", "two chunks.bin": noise(3, 2<<20) + "x",
			"说明.md": gone, "-rf": "1", "link": "->empty", "dangling": "a file", "out/result.bin": noise(4, 5000),
			"to folder": "/", "to folder/a": "1", "to file": "1", "to link": "->moved", "hollow": gone,
		})
		f.ok(os.Rename(f.path("Readme"), f.path("README")))
		f.ok(os.Rename(f.path("moved"), f.path("Moved")))
		f.ok(os.Chmod(f.path("run.sh"), 0o444))
	})
	after := f.copy()
	restore := f.rewind(turn)
	f.is(before)
	f.reopen()
	f.rewind(restore)
	f.is(after)
}

func TestNamesThatAreNotTextSurviveJSON(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux allows such names")
	}
	want := files{"\xcb\xb5\xc3\xf7/a": "gbk", "\xff": "1", "\xfe": "2", "\ufffdFF": "3", "a\nb\\c": "4"}
	f := newFixture(t, want)
	turn := f.during(func() { f.ok(os.RemoveAll(f.dir)); f.ok(os.Mkdir(f.dir, 0o755)) })
	plan := f.plan(turn)
	sent, err := json.Marshal(allPaths(plan))
	f.ok(err)
	var returned []string
	f.ok(json.Unmarshal(sent, &returned))
	_, err = f.restore(plan, returned)
	f.ok(err)
	f.holds(want)
}

func TestOnlyWhatDiffersIsWritten(t *testing.T) {
	all := files{}
	for i := range 1000 {
		all[fmt.Sprintf("%d/%d", i%10, i)] = "0"
	}
	f := newFixture(t, all)
	turn := f.turn(files{"7/7": "1"})
	before := map[string]os.FileInfo{}
	for path := range all {
		before[path], _ = os.Stat(f.path(path))
	}
	f.rewind(turn)
	for path, old := range before {
		now, err := os.Stat(f.path(path))
		if f.ok(err); path != "7/7" && (!os.SameFile(old, now) || !old.ModTime().Equal(now.ModTime())) {
			t.Fatalf("%s was written", path)
		}
	}
	f.holds(all)
}

func TestAStalePlanIsRefused(t *testing.T) {
	for _, atOnce := range []bool{false, true} {
		f := newFixture(t, files{"a": "0", "b": "0", "deleted": "0"})
		plan := f.plan(f.turn(files{"a": "1", "b": "1", "deleted": gone}))
		plan.AtOnce = atOnce
		f.write(files{"b": "2", "deleted": "mine"})
		for _, paths := range [][]string{{"a", "b"}, {"deleted"}} {
			_, err := f.restore(plan, paths)
			f.fails(err, ErrStale)
		}
		f.holds(files{"a": "1", "b": "2", "deleted": "mine"})
		restore, err := f.restore(plan, []string{"a", "a"})
		f.ok(err)
		f.holds(files{"a": "0", "b": "2", "deleted": "mine"})
		f.rewind(restore)
		f.holds(files{"a": "1", "b": "2", "deleted": "mine"})
	}
}

func TestAnEditDuringTheRestoreIsKept(t *testing.T) {
	for _, path := range []string{"modified", "created", "deleted", "folder/mine"} {
		t.Run(path, func(t *testing.T) {
			f := newFixture(t, files{"modified": "0", "deleted": "0"})
			plan := f.plan(f.turn(files{"modified": "1", "created": "1", "deleted": gone, "folder/a": "1"}))
			want := files{"modified": "1", "created": "1", "folder/a": "1"}
			want[path] = "2"
			edit := sync.OnceValue(func() error { return os.WriteFile(f.path(path), []byte("2"), 0o644) })
			defer fault.Inject(func(step string) error {
				if step == "restore step" {
					return edit()
				}
				return nil
			})()
			_, err := f.restore(plan, allPaths(plan))
			f.fails(err, ErrStale)
			f.holds(want)
		})
	}
}

func TestPathsOutsideThePlanAreRefused(t *testing.T) {
	f := newFixture(t, files{"a": "0", "b": "0"})
	plan := f.plan(f.turn(files{"a": "1"}))
	for _, path := range []string{"b", "../a", f.path("a"), "./a", "", ".git/config"} {
		_, err := f.restore(plan, []string{"a", path})
		f.fails(err, ErrBadPath)
	}
	_, err := newFixture(t, files{"a": "1"}).restore(plan, []string{"a"})
	f.fails(err, ErrBadPath)
	f.holds(files{"a": "1", "b": "0"})
}

func TestNoLinkIsFollowedOutOfTheWorkspace(t *testing.T) {
	outside := t.TempDir()
	f := newFixture(t, files{"d/a": "0", "file": "0", "hard": "0"})
	f.ok(os.WriteFile(filepath.Join(outside, "a"), []byte("outside"), 0o644))
	want, before := f.copyOf(outside), f.copy()
	turn := f.during(func() {
		f.write(files{"d": "->" + outside, "file": "->" + filepath.Join(outside, "a"), "hard": gone})
		f.ok(os.Link(filepath.Join(outside, "a"), f.path("hard")))
	})
	f.captures("d", "file", "hard")
	_, err := f.restore(f.plan(turn), []string{"d/a"})
	f.fails(err, ErrRestoreFailed)
	f.rewind(turn)
	f.is(before)

	plan := f.plan(f.turn(files{"d/a": "outside"}))
	swap := sync.OnceValue(func() error {
		_ = os.RemoveAll(f.path("d"))
		return os.Symlink(outside, f.path("d"))
	})
	defer fault.Inject(func(step string) error {
		if step == "restore step" {
			return swap()
		}
		return nil
	})()
	_, err = f.restore(plan, allPaths(plan))
	f.fails(err, ErrStale)
	f.same(f.copyOf(outside), want)
}

func TestTheRestoreIsRecorded(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	plan := f.plan(f.turn(files{"a": "1", "new/b": "1"}))
	for key, paths := range map[string][]string{"nothing": nil, "both": {"a", "new/b"}} {
		span, err := f.w.Restore(t.Context(), plan, paths, Span{Key: key, Session: "s", Label: "withdraw"})
		f.ok(err)
		f.reopen()
		stored, found, err := f.w.Span(key)
		f.ok(err)
		if !found || stored.Kind != KindRestore || stored.Session != "s" || stored.Changed != len(paths) || stored != span || stored.Ended.Before(stored.Started) {
			t.Fatalf("stored %+v, returned %+v", stored, span)
		}
		result, err := f.w.Snapshot(stored.After)
		if f.ok(err); result.Files != len(f.captured()) {
			t.Fatalf("the result counts %d files", result.Files)
		}
		f.planIs(f.plan(Interval{From: stored.After}))
	}
}

func TestDiffs(t *testing.T) {
	f := newFixture(t, files{"text": "a\nb\nc\n", "binary": "a\x00", "large": "", "mode": "x", "symlink": "->a"})
	turn := f.during(func() {
		f.write(files{"text": "a\nB\nc\nd\n", "binary": "b\x00", "large": strings.Repeat("x", maxDiffSize+1), "symlink": "->b", "folder": "/", "new": "x"})
		f.ok(os.Chmod(f.path("mode"), 0o444))
	})
	changes, err := f.w.Changes(t.Context(), turn.From, turn.To)
	if f.ok(err); len(changes) != 7 {
		t.Fatalf("changes: %v", changes)
	}
	for _, change := range changes {
		diff, err := f.w.Diff(t.Context(), change)
		f.ok(err)
		want, isText := map[string]string{
			"text": `{"added":2,"removed":1,"hunks":[{"oldStart":1,"newStart":1,"lines":[" a","-b","+B"," c","+d"]}],"truncated":false}`,
			"new":  `{"added":1,"removed":0,"hunks":[{"oldStart":1,"newStart":1,"lines":["+x"]}],"truncated":false}`,
		}[change.Path]
		if !isText {
			want = `{"added":0,"removed":0,"summary":"` + change.Path + `","hunks":[],"truncated":false}`
		}
		if got, _ := json.Marshal(diff); string(got) != want {
			t.Errorf("%s: got %s, want %s", change.Path, got, want)
		}
	}
}

func TestARenameThatChangesOnlyCase(t *testing.T) {
	f := newFixture(t, files{"Readme": "0", "Src/a": "0", "read-only": "0"})
	before := f.copy()
	turn := f.during(func() {
		f.ok(os.Rename(f.path("Readme"), f.path("README")))
		f.ok(os.Rename(f.path("Src"), f.path("src")))
		f.ok(os.Chmod(f.path("read-only"), 0o444))
	})
	after := f.copy()
	f.killBeforeCommit(turn)
	f.capture()
	f.is(after)
	restore := f.rewind(turn)
	f.is(before)
	f.rewind(restore)
	f.is(after)
}

func TestHardLinksAreRewoundTogether(t *testing.T) {
	f := newFixture(t, nil)
	turn := f.during(func() {
		f.write(files{"a": noise(1, 2<<20)})
		for _, name := range "bcdefghijklmnopq" {
			f.ok(os.Link(f.path("a"), f.path(string(name))))
		}
	})
	f.rewind(turn)
	f.holds(files{})
}
