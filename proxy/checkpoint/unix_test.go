//go:build unix

package checkpoint

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// asOrdinaryUser reports whether the test may go on. Permissions do not bind
// root, so there it runs the test again as nobody instead.
func asOrdinaryUser(t *testing.T) bool {
	t.Helper()
	if os.Geteuid() != 0 {
		return true
	}
	dir, err := os.MkdirTemp("", "checkpoint-nobody") //nolint:usetesting // Another user cannot enter t.TempDir.
	f := &fixture{T: t}
	f.ok(err)
	defer func() { _ = os.RemoveAll(dir) }()
	self, err := os.ReadFile(os.Args[0])
	f.ok(err)
	f.ok(os.Chmod(dir, 0o777))
	syscall.ForkLock.RLock() // A child forked now would hold the copy open for writing.
	err = os.WriteFile(filepath.Join(dir, "test"), self, 0o755)
	syscall.ForkLock.RUnlock()
	f.ok(err)
	command := exec.CommandContext(t.Context(), filepath.Join(dir, "test"), "-test.v", "-test.run=^"+t.Name()+"$")
	command.Dir, command.Env = dir, append(os.Environ(), "TMPDIR="+dir, "GORACE=atexit_sleep_ms=0")
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if out, err := command.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Fatalf("%v\n%s", err, out)
	}
	return false
}

func TestIfOneFileCannotBeWrittenNoneIs(t *testing.T) {
	if !asOrdinaryUser(t) {
		return
	}
	f := newFixture(t, files{"a": "0", "locked/b": "0"})
	for _, changes := range []files{{"a": "1", "locked/b": "1"}, {"a": "2", "locked/new": "1"}, {"a": "3", "locked/b": gone}} {
		f.ok(os.Chmod(f.path("locked"), 0o755))
		turn := f.turn(changes)
		f.ok(os.Chmod(f.path("locked"), 0o555))
		before, plan := f.copy(), f.plan(turn)
		_, err := f.restore(plan, defaultSelection(plan))
		f.fails(err, ErrRestoreFailed)
		f.is(before)
	}
}

func TestReadOnlyFoldersThatATurnMadeAreRewound(t *testing.T) {
	if !asOrdinaryUser(t) {
		return
	}
	f := newFixture(t, files{"frozen/a": "0"})
	before := f.copy()
	turn := f.during(func() {
		f.write(files{"frozen/a": "1", "cache/module/a": "1"})
		for _, path := range []string{"frozen", "cache/module/a", "cache/module", "cache"} {
			f.ok(os.Chmod(f.path(path), 0o555))
		}
	})
	after := f.copy()
	restore := f.rewind(turn)
	f.is(before)
	f.rewind(restore)
	f.is(after)
}

func TestUnreadablePathsAreNamedAndLeftAlone(t *testing.T) {
	if !asOrdinaryUser(t) {
		return
	}
	f := newFixture(t, files{"file": "0", "folder/a": "0"})
	setModes := func(mode fs.FileMode) {
		f.ok(os.Chmod(f.path("file"), mode))
		f.ok(os.Chmod(f.path("folder"), mode))
	}
	setModes(0)
	plan := f.plan(f.during(func() { setModes(0o755) }))
	f.planIs(plan)
	f.skips(plan, "file", "unreadable")
	f.skips(plan, "folder", "unreadable")
}

func TestAnUnreadablePackStopsNoCheckpoint(t *testing.T) {
	if !asOrdinaryUser(t) {
		return
	}
	f := newFixture(t, files{"a": "0"})
	f.capture()
	// A pack that has lost bytes is never appended to, so the next capture starts another.
	unreadable := f.onlyPack()
	f.ok(os.Truncate(unreadable, fileSize(unreadable)-1))
	f.write(files{"a": "1"})
	f.capture()
	f.ok(os.Chmod(unreadable, 0))
	f.ok(os.WriteFile(filepath.Join(f.w.home, "suspect"), nil, 0o600))
	f.rewind(f.turn(files{"a": "2"}))
	f.holds(files{"a": "1"})
	_, err := f.w.Verify(t.Context(), nil)
	f.fails(err, fs.ErrPermission)
}

func TestPipesBlockNothing(t *testing.T) {
	f := newFixture(t, files{".git/HEAD": "ref: refs/heads/main", "dist/a": "0"})
	turn := f.during(func() {
		for _, path := range []string{"pipe", ".gitignore", ".git/index", ".git/config"} {
			f.ok(syscall.Mkfifo(f.path(path), 0o644))
		}
	})
	plan := f.plan(turn)
	f.planIs(plan)
	f.skips(plan, "pipe", "special")
}

func TestTheStoreIsPrivate(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	f.rewind(f.turn(files{"a": "1"}))
	f.reopen()
	for path, n := range f.copyOf(f.state) {
		if n.mode&0o077 != 0 {
			t.Errorf("%s has mode %v", path, n.mode)
		}
	}
}

func TestPathsLongerThanTheSystemAllows(t *testing.T) {
	f := newFixture(t, nil)
	root, err := os.OpenRoot(f.dir)
	f.ok(err)
	defer func() { _ = root.Close() }()
	folder := strings.Repeat(strings.Repeat("n", 255)+"/", 20)
	f.ok(root.MkdirAll(folder, 0o755))
	path := folder + strings.Repeat("f", 255)
	f.ok(root.WriteFile(path, []byte("0"), 0o644))
	f.rewind(f.during(func() { f.ok(root.WriteFile(path, []byte("1"), 0o644)) }))
	if data, err := root.ReadFile(path); string(data) != "0" {
		t.Fatalf("got %q, %v", data, err)
	}
}

// TestAFileSystemThatRefusesLargeWrites meets real write errors, through the limit on file size.
func TestAFileSystemThatRefusesLargeWrites(t *testing.T) {
	f := newFixture(t, files{"a": "0", "big": strings.Repeat("x", 3<<20)})
	turn := f.turn(files{"a": "1", "big": "1"})
	limited := func(job childJob) string {
		child := f.childCommand(job)
		command := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 1000 && exec "$0"`, child.Path)
		command.Env = child.Env
		out, _ := command.CombinedOutput()
		return string(out)
	}
	if out := limited(childJob{Operation: "restore", Undo: turn}); !strings.Contains(out, ErrRestoreFailed.Error()+": restore big: file too large") {
		t.Fatal(out)
	}
	f.holds(files{"a": "1", "big": "1"})
	f.write(files{"big": noise(1, 3<<20)})
	if out := limited(childJob{Operation: "capture"}); !strings.Contains(out, "file too large") || f.storeSize() > 100_000 {
		t.Fatalf("%s; %d bytes stored", out, f.storeSize())
	}
	f.verifies()
}
