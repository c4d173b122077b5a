package checkpoint

import (
	"os"
	"testing"
)

func (f *fixture) move(from, to string) {
	f.Helper()
	f.ok(os.Rename(f.path(from), f.path(to)))
}

func TestWhatATurnMovedIntoScopeIsNotDeleted(t *testing.T) {
	f := newFixture(t, files{".gitignore": ".env\n", ".env": "secret", "fe/.git/HEAD": "history", "a": "0"})
	settle()
	turn := f.during(func() {
		f.move(".env", "env.txt")
		f.move("fe/.git", "fe/git.bak")
		f.move("a", "b")
		f.write(files{"new": "1"})
	})
	restore := f.rewind(turn)
	f.holds(files{".gitignore": ".env\n", "env.txt": "secret", "fe/git.bak/HEAD": "history", "a": "0"})
	f.rewind(restore)
	f.holds(files{".gitignore": ".env\n", "env.txt": "secret", "fe/git.bak/HEAD": "history", "b": "0", "new": "1"})
}

func TestWhatATurnMovedInFromElsewhereIsNotTakenForItsWork(t *testing.T) {
	f := newFixture(t, files{"../thesis": "only copy", "../notes": "only notes", "notes": "0"})
	settle()
	plan := f.plan(f.during(func() {
		f.move("../thesis", "thesis")
		f.move("../notes", "notes")
	}))
	if len(plan.Files) != 2 || plan.Files[0].Origin == OriginTurn || plan.Files[1].Origin == OriginTurn {
		t.Fatalf("the plan is %+v", plan.Files)
	}
}

func TestOldFilesThatLoseNothingAreRewound(t *testing.T) {
	f := newFixture(t, files{".gitignore": "*.log\n", "x.log": "0", "a": "a", "b": "b", "../empty": ""})
	settle()
	f.planIs(f.plan(f.during(func() {
		f.write(files{"x.log": gone})
		f.move("a", "c")
		f.move("b", "a")
		f.move("../empty", "empty")
	})), "modify a turn", "create b turn", "delete c turn", "delete empty turn")
}
