package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRestoreAndTakeItBack(t *testing.T) {
	d := newDesk(t, `echo old >a; echo gone >gone; mkdir node_modules`)
	before, _ := d.turn("edit", `echo new >a; rm gone; echo made >made`)
	d.Sh(`echo 'never in a turn' >hand`)
	plan := "modify a create gone delete hand delete made leave node_modules (ignored)"
	d.shows(d.run("restore", before, "--dry-run"), plan, "Would restore 4 files")
	d.Expect("ls; cat a", "a hand made node_modules new")

	// The printed command must work where it was printed.
	link := filepath.Join(t.TempDir(), "it's $here")
	d.Check(os.Symlink(d.dir, link))
	t.Chdir(t.TempDir())
	t.Setenv("DSH_HOME", t.TempDir())
	output := d.run("restore", before, "-C", link, "--state-dir", d.state)
	d.shows(output, plan, "Restored 4 files")
	d.Expect("ls; cat a", "a gone node_modules old")

	d.Sh(`echo later >later`)
	redo := d.undoOf(d.run(d.undoOf(output)...))
	d.Expect("ls; cat a hand", "a hand later made node_modules new never in a turn")

	d.Sh(`echo 'edited since' >a`)
	d.expectFailure(2, "overwrites later changes to 1 file, such as a", redo...)
	d.Expect("cat a", "edited since")
	d.run(append(redo, "--force")...)
	d.Expect("ls; cat a", "a gone later node_modules old")
}

func TestRestoreSomePaths(t *testing.T) {
	d := newDesk(t, `mkdir src lib; echo old | tee src/a src/b src2 lib/c top`)
	before, _ := d.turn("edit", `rm -r lib; echo new | tee src/a src/b src2 lib top`)
	t.Chdir("src")
	var report restoreReport
	d.runJSON(&report, "restore", before, "a", filepath.Join(d.dir, "top"))
	if len(report.Files) != 2 || report.Rescue == "" || report.Undo != "dsh-rollback restore --undo "+shortID(report.Rescue) {
		t.Errorf("report %+v", report)
	}
	d.Expect("cat src/a src/b src2 top", "old new new old")
	d.shows(d.run("restore", before, "a"), "Nothing to restore")
	d.run("restore", before, ".", "../lib/c")
	d.Expect("cat src/b src2 lib/c", "old new old")
}

func TestRestoreAsksWhileATurnIsOpen(t *testing.T) {
	for _, where := range []string{".", "inner", ".."} {
		t.Run(where, func(t *testing.T) {
			d := newDesk(t, `mkdir -p work/inner`)
			d.enter("work")
			before, _ := d.turn("edit", `echo new >a`)
			work := d.dir
			d.enter(where)
			d.OpenTurn("running")
			d.enter(work)

			d.shows(d.run("restore", before, "--dry-run"), "an agent may still be at work")
			d.expectFailure(2, "add --force", "restore", before)
			d.atTerminal("\n")
			d.expectFailure(2, "nothing was changed", "restore", before)
			d.Expect("ls", "a inner")
			d.typed = "Y\r\n"
			d.run("restore", before)
			d.Expect("ls", "inner")
		})
	}
}

func TestRestoreBringsBackADeletedWorkspace(t *testing.T) {
	d := newDesk(t, `mkdir work`)
	d.enter("work")
	_, after := d.turn("edit", `echo new >a`)
	t.Chdir(t.TempDir())
	d.Check(os.RemoveAll(d.dir))
	d.shows(d.run("usage"), d.dir+" (gone)")
	d.expectFailure(1, "create the folder", "restore", after, "-C", d.dir)
	d.Check(os.Mkdir(d.dir, 0o700))
	d.run("restore", after, "-C", d.dir)
	d.Expect("cat a", "new")
}
