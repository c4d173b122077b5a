package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	if job := os.Getenv(childJobVariable); job != "" {
		runChild(job)
	}
	// The developer's own git configuration must not decide what is ignored.
	home, err := os.MkdirTemp("", "checkpoint-home")
	if err != nil {
		panic(err)
	}
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": "", "GIT_CONFIG_GLOBAL": filepath.Join(home, ".gitconfig"), "GIT_CONFIG_NOSYSTEM": "1"} {
		_ = os.Setenv(name, value)
	}
	code := m.Run()
	_ = os.RemoveAll(home)
	os.Exit(code)
}

// files maps paths to content. "/" is a folder, "->x" a symlink to x, and gone removes.
type files map[string]string

const gone = "\x00gone"

type fixture struct {
	*testing.T
	dir, state string
	options    Options
	store      *Store
	w          *Workspace
	keys       int
}

func newFixture(t *testing.T, initial files) *fixture {
	t.Helper()
	base := t.TempDir()
	f := &fixture{T: t, dir: filepath.Join(base, "work"), state: filepath.Join(base, "state")}
	f.ok(os.Mkdir(f.dir, 0o755))
	f.write(initial)
	f.reopen()
	t.Cleanup(func() {
		_ = f.store.Close()
		_ = filepath.WalkDir(base, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o755)
			}
			return nil
		})
	})
	return f
}

// reopen stands for a restart, or for another process.
func (f *fixture) reopen() {
	f.Helper()
	if f.store != nil {
		f.ok(f.store.Close())
	}
	var err error
	f.store, err = Open(f.state, f.options)
	f.ok(err)
	f.w, err = f.store.Workspace(f.dir)
	f.ok(err)
}

func (f *fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) fails(err, want error) {
	f.Helper()
	if !errors.Is(err, want) {
		f.Fatalf("got error %v, want %v", err, want)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f *fixture) write(changes files) {
	f.Helper()
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		path, content := f.path(name), changes[name]
		target, isLink := strings.CutPrefix(content, "->")
		if info, err := os.Lstat(path); err == nil && (!info.Mode().IsRegular() || isLink || content == gone || content == "/") {
			f.ok(os.RemoveAll(path))
		}
		if content == gone {
			continue
		}
		f.ok(os.MkdirAll(filepath.Dir(path), 0o755))
		switch {
		case isLink:
			f.ok(os.Symlink(target, path))
		case content == "/":
			f.ok(os.Mkdir(path, 0o755))
		default:
			f.ok(os.WriteFile(path, []byte(content), 0o644))
		}
	}
}

func (f *fixture) git(args ...string) string {
	f.Helper()
	command := exec.CommandContext(f.Context(), "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "protocol.file.allow=always"}, args...)...)
	command.Dir = f.dir
	var complaints strings.Builder
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		f.Fatalf("git %v: %v\n%s", args, err, &complaints)
	}
	return string(out)
}

func (f *fixture) commitAll(dir string) {
	f.Helper()
	f.git("init", "-q", dir)
	f.git("-C", dir, "add", "-A")
	f.git("-C", dir, "commit", "-qm", "commit")
}

func (f *fixture) capture() ID {
	f.Helper()
	snapshot, err := f.w.Capture(f.Context(), nil)
	f.ok(err)
	return snapshot.ID
}

// settle waits until the files are old enough for the stat cache to trust them.
func settle() { time.Sleep(60 * time.Millisecond) }

func (f *fixture) turn(changes files) Interval {
	f.Helper()
	return f.during(func() { f.write(changes) })
}

func (f *fixture) during(work func()) Interval {
	f.Helper()
	before := f.capture()
	work()
	return Interval{before, f.capture()}
}

func (f *fixture) plan(undo ...Interval) *Plan {
	f.Helper()
	plan, err := f.w.Plan(f.Context(), PlanRequest{Undo: undo})
	f.ok(err)
	return plan
}

func defaultSelection(plan *Plan) (paths []string) {
	for _, file := range plan.Files {
		if file.Origin != OriginOutside {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func allPaths(plan *Plan) (paths []string) {
	for _, file := range plan.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

// restore returns the interval that undoes it.
func (f *fixture) restore(plan *Plan, paths []string) (Interval, error) {
	f.keys++
	span, err := f.w.Restore(f.Context(), plan, paths, Span{Key: "restore-" + strconv.Itoa(f.keys)})
	return Interval{span.Before, span.After}, err
}

func (f *fixture) rewind(undo ...Interval) Interval {
	f.Helper()
	plan := f.plan(undo...)
	restore, err := f.restore(plan, defaultSelection(plan))
	f.ok(err)
	return restore
}

func (f *fixture) planIs(plan *Plan, want ...string) {
	f.Helper()
	var got []string
	for _, file := range plan.Files {
		got = append(got, fmt.Sprintf("%s %s %s", file.Action, file.Path, file.Origin))
	}
	if !slices.Equal(got, want) {
		f.Fatalf("the plan is %q, want %q", got, want)
	}
}

func (f *fixture) skips(plan *Plan, path, reason string) {
	f.Helper()
	if !slices.Contains(plan.Skipped, Skipped{path, reason}) {
		f.Fatalf("skipped is %v, want %s as %s", plan.Skipped, path, reason)
	}
}

// node is a path as the naive full copy has it.
type node struct {
	mode    fs.FileMode
	content string
}

func (n node) String() string { return fmt.Sprintf("%v %.40q", n.mode, n.content) }

type fullCopy map[string]node

func (f *fixture) copyOf(dir string) fullCopy {
	f.Helper()
	all := fullCopy{}
	f.ok(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == dir {
			return err
		}
		n := node{mode: info.Mode()}
		if n.mode.IsRegular() {
			var data []byte
			data, err = os.ReadFile(path)
			n.content = string(data)
		} else if n.mode&fs.ModeSymlink != 0 {
			n.content, err = os.Readlink(path)
		}
		all[filepath.ToSlash(path[len(dir)+1:])] = n
		return err
	}))
	return all
}

func (f *fixture) copy() fullCopy {
	f.Helper()
	return f.copyOf(f.dir)
}

func (f *fixture) same(got, want fullCopy) {
	f.Helper()
	paths := maps.Clone(got)
	maps.Copy(paths, want)
	for path := range paths {
		if got[path] != want[path] {
			f.Errorf("%q is %v, want %v", path, got[path], want[path])
		}
	}
	if f.Failed() {
		f.FailNow()
	}
}

func (f *fixture) is(want fullCopy) {
	f.Helper()
	f.same(f.copy(), want)
}

// holds compares the workspace with want, leaving aside modes and folders that hold something.
func (f *fixture) holds(want files) {
	f.Helper()
	got := files{}
	all := f.copy()
	for path, n := range all {
		switch {
		case n.mode.IsDir():
			got[path] = "/"
		case n.mode&fs.ModeSymlink != 0:
			got[path] = "->" + n.content
		default:
			got[path] = n.content
		}
	}
	for path := range all {
		delete(got, filepath.ToSlash(filepath.Dir(path)))
	}
	if !maps.Equal(got, want) {
		f.Fatalf("the workspace holds %.60q, want %.60q", got, want)
	}
}

// captured lists the files and symlinks of a new snapshot.
func (f *fixture) captured() (paths []string) {
	f.Helper()
	snapshot, err := f.w.Capture(f.Context(), nil)
	f.ok(err)
	f.ok(f.w.Browse(f.Context(), func(content Content) error {
		return content.Walk(snapshot, func(path string, entry Entry) (bool, error) {
			if entry.HasContent() {
				paths = append(paths, path)
			}
			return true, nil
		})
	}))
	if snapshot.Files != len(paths) {
		f.Fatalf("the snapshot counts %d files and holds %d", snapshot.Files, len(paths))
	}
	slices.Sort(paths)
	return paths
}

func (f *fixture) captures(want ...string) {
	f.Helper()
	if got := f.captured(); !slices.Equal(got, want) {
		f.Fatalf("captured %q, want %q", got, want)
	}
}

func (f *fixture) verifies() {
	f.Helper()
	report, err := f.w.Verify(f.Context(), nil)
	if f.ok(err); !report.OK() {
		f.Fatalf("the store does not verify: %+v", report)
	}
}

func (f *fixture) storeSize() int64 { return totalSize([]*Workspace{f.w}) }
