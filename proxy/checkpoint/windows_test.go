//go:build windows

package checkpoint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

func TestAPathInUseFailsTheWholeRestore(t *testing.T) {
	for held, c := range map[string]struct{ before, after files }{
		"locked": {files{"a": "0", "locked": "0"}, files{"a": "1", "locked": "1"}},
		"app":    {files{"a": "0"}, files{"a": "1", "app/main.go": "1"}}, // as by a shell that is in it
	} {
		t.Run(held, func(t *testing.T) {
			f := newFixture(t, c.before)
			turn := f.turn(c.after)
			open, err := os.Open(f.path(held)) // Go shares reading and writing, but not deleting.
			f.ok(err)
			plan := f.plan(turn)
			_, err = f.restore(plan, allPaths(plan))
			f.ok(open.Close())
			f.fails(err, ErrRestoreFailed)
			f.holds(c.after)
			f.rewind(turn)
			f.holds(c.before)
		})
	}
}

func TestReadOnlyFilesAreRewound(t *testing.T) {
	f := newFixture(t, files{"changed": "0", "deleted": "0"})
	f.ok(os.Chmod(f.path("deleted"), 0o444))
	before := f.copy()
	turn := f.during(func() {
		f.write(files{"changed": "1", "deleted": gone, "new/made": "1"})
		f.ok(os.Chmod(f.path("changed"), 0o444))
		f.ok(os.Chmod(f.path("new/made"), 0o444))
	})
	after := f.copy()
	restore := f.rewind(turn)
	f.is(before)
	f.rewind(restore)
	f.is(after)
}

// Git Bash makes such files, as with "2>nul".
func TestNamesThatWindowsReservesAreLeftAlone(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	names := []string{"nul", "con", "dotted."}
	turn := f.during(func() {
		f.write(files{"a": "1"})
		for _, name := range names {
			f.ok(os.WriteFile(`\\?\`+f.dir+`\`+name, []byte("1"), 0o644))
		}
	})
	plan := f.plan(turn)
	f.planIs(plan, "modify a turn")
	for _, name := range names {
		f.skips(plan, name, "special")
	}
	f.rewind(turn)
	for _, name := range names {
		f.ok(os.Remove(`\\?\` + f.dir + `\` + name)) // It is still there.
	}
	f.holds(files{"a": "0"})
}

// As Excel and many databases hold theirs.
func TestAFileThatAProgramHasLockedIsLeftAlone(t *testing.T) {
	f := newFixture(t, files{"a": "0", "book.xlsx": "0"})
	var held windows.Handle
	turn := f.during(func() {
		f.write(files{"a": "1", "book.xlsx": "1"})
		var err error
		held, err = windows.CreateFile(windows.StringToUTF16Ptr(f.path("book.xlsx")), windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, 0, 0)
		f.ok(err)
	})
	f.skips(f.plan(turn), "book.xlsx", "unreadable")
	f.rewind(turn)
	f.ok(windows.CloseHandle(held))
	f.holds(files{"a": "0", "book.xlsx": "1"})
	f.captures("a", "book.xlsx")
}

func TestPathsLongerThanMaxPath(t *testing.T) {
	deep := strings.Repeat(strings.Repeat("长", 40)+"/", 10)
	f := newFixture(t, files{deep + "a": "0"})
	f.rewind(f.turn(files{deep + "a": "1", deep + "new/b": "1"}))
	f.holds(files{deep + "a": "0"})
}

func TestAWorkspaceIsTheSameInAnySpelling(t *testing.T) {
	f := newFixture(t, nil)
	for _, dir := range []string{strings.ToUpper(f.dir), strings.ToLower(f.dir), filepath.ToSlash(f.dir), f.dir + `\`} {
		if w, err := f.store.Workspace(dir); err != nil || w != f.w {
			t.Errorf("%s is another workspace: %v", dir, err)
		}
	}
}
