package checkpoint

import (
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestAHandEditAfterTheTurnNeedsConfirmationAndUndoReturnsIt(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	turn := f.turn(files{"a": "1"})
	f.write(files{"a": "2"})
	f.planIs(f.plan(turn), "modify a both")
	restore := f.rewind(turn)
	f.holds(files{"a": "0"})
	undo := f.rewind(restore)
	f.holds(files{"a": "2"})
	f.rewind(undo)
	f.holds(files{"a": "0"})
}

func TestOrigins(t *testing.T) {
	f := newFixture(t, files{"earlier": "0", "between": "0", "twice": "0", "back": "0", "hand": "0"})
	first := f.turn(files{"between": "1", "twice": "1", "back": "1"})
	f.write(files{"earlier": "by hand", "between": "by hand", "hand": "1", "in.csv": "added"})
	second := f.turn(files{"earlier": "2", "between": "2", "twice": "2", "back": "0"})
	f.write(files{"hand": "2"})
	plan := f.plan(first, second)
	f.planIs(plan, "modify between both", "modify earlier turn", "modify hand outside", "delete in.csv outside", "modify twice turn")
	restore := f.rewind(first, second)
	f.holds(files{"earlier": "by hand", "between": "0", "twice": "0", "back": "0", "hand": "2", "in.csv": "added"})

	f.rewind(restore)
	_, err := f.restore(plan, []string{"hand", "in.csv"})
	f.ok(err)
	f.holds(files{"earlier": "2", "between": "2", "twice": "2", "back": "0", "hand": "0"})
}

func TestAnotherSessionsWork(t *testing.T) {
	f := newFixture(t, files{"a": "0", "b": "0", "c": "0"})
	var overlapping Interval
	mine := f.during(func() {
		f.write(files{"a": "mine"})
		overlapping = f.turn(files{"c": "theirs"})
	})
	afterwards := f.turn(files{"b": "theirs"})
	plan, err := f.w.Plan(t.Context(), PlanRequest{Undo: []Interval{mine}, Contested: []Interval{overlapping, afterwards}})
	f.ok(err)
	f.planIs(plan, "modify a turn", "modify b outside", "modify c both")
}

func TestFoldersFollowTheirFiles(t *testing.T) {
	f := newFixture(t, files{"old/deep/a": "0", "old/empty": "/", "kept/a": "0"})
	f.ok(os.Chmod(f.path("old/deep"), 0o750))
	before := f.copy()
	turn := f.turn(files{"old": gone, "new/deep/a": "1", "new/b": "1", "hollow": "/"})
	plan := f.plan(turn)
	f.planIs(plan, "delete hollow turn", "delete new/b turn", "delete new/deep/a turn", "create old/deep/a turn", "create old/empty turn")
	_, err := f.restore(plan, []string{"new/deep/a", "old/deep/a"})
	f.ok(err)
	f.holds(files{"old/deep/a": "0", "kept/a": "0", "new/b": "1", "hollow": "/"})
	f.rewind(turn)
	f.is(before)
}

func TestAFolderMadeByHandOutlivesTheTurnsFilesInIt(t *testing.T) {
	f := newFixture(t, nil)
	first := f.turn(files{"turn/a": "1"})
	f.write(files{"hand": "/", "turn/mine": "mine"})
	f.rewind(first, f.turn(files{"hand/a": "1"}))
	f.holds(files{"hand": "/", "turn/mine": "mine"})
}

func TestAFolderIsNotReplacedWhileItHoldsWhatIsNotSelected(t *testing.T) {
	f := newFixture(t, files{"a": "file", "b": "file"})
	turn := f.turn(files{"a": "/", "a/x": "1", "a/node_modules/y": "1", "b": "/", "b/x": "1"})
	f.write(files{"b/mine": "mine"})
	plan := f.plan(turn)
	f.planIs(plan, "delete a/x turn", "modify b turn", "delete b/mine outside", "delete b/x turn")
	f.skips(plan, "a", "ignored")
	before := f.copy()
	_, err := f.restore(plan, defaultSelection(plan))
	f.fails(err, ErrRestoreFailed)
	f.is(before)
	_, err = f.restore(plan, allPaths(plan))
	f.ok(err)
	f.holds(files{"a/node_modules/y": "1", "b": "file"})
}

func TestHeadIndexAndStashAreUntouched(t *testing.T) {
	f := newFixture(t, files{"a": "0", "b": "0"})
	f.commitAll(".")
	f.write(files{"b": "stashed"})
	f.git("stash", "-q")
	turn := f.turn(files{"b": "1"})
	f.git("pack-refs", "--all")
	if f.plan(turn).HeadMoved {
		t.Fatal("HEAD has not moved")
	}
	f.git("commit", "-qam", "later")
	f.write(files{"a": "staged"})
	f.git("add", "a")
	if !f.plan(turn).HeadMoved {
		t.Fatal("HEAD has moved")
	}
	want := f.copy()
	want["b"] = node{want["b"].mode, "0"}
	f.rewind(turn)
	f.is(want)
}

func TestAnOpenIntervalRunsUntilNow(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	start := f.capture()
	f.write(files{"a": "1", "b": "1"})
	plan, err := f.w.PlanSnapshot(t.Context(), start)
	f.ok(err)
	f.planIs(plan, "modify a turn", "delete b turn")
	f.planIs(f.plan())
}

func TestUndoingManyTurns(t *testing.T) {
	f := newFixture(t, files{"log": "start"})
	before := f.copy()
	var turns []Interval
	var log strings.Builder
	for i := range 120 { // more than the longest chain of stored edits, twice
		log.WriteString("a line of some length, added by turn " + strconv.Itoa(i) + "\n")
		turns = append(turns, f.turn(files{"log": log.String(), "many/" + strconv.Itoa(i): "x"}))
	}
	after := f.copy()
	restore := f.rewind(turns...)
	f.is(before)
	f.rewind(restore)
	f.is(after)
	f.verifies()
}
