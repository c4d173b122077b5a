package api_test

import (
	"slices"
	"testing"

	"dsh-rollback/proxy/dsh/dshtest"
)

func TestUndoSurvivesARestartAndCanBeUndone(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a", "run: echo 2 > a")
	rollback := s.follow(s.plugin(s.rollbackTo(1, object{"files": true}))).Get("undoId").Str
	s.restart()
	s.equal("last operation", s.timeline().Get("lastOperation.undoId"), rollback)

	undo := s.follow(s.rpc("undo", object{"undoId": rollback})).Get("undoId").Str
	s.wantPrompts("run: echo 1 > a", "run: echo 2 > a")
	s.wantFiles("a=2")
	s.refused(s.rpc("undo", object{"undoId": rollback}), "already-undone")

	s.equal("redo", s.timeline().Get("lastOperation.redo"), false)
	s.follow(s.rpc("undo", object{"undoId": undo}))
	s.equal("redo", s.timeline().Get("lastOperation.redo"), true)
	s.wantPrompts("run: echo 1 > a")
	s.wantFiles("a=1")
	s.equal("sidebar", s.visible(), []string{s.session})
}

func TestUndoOfAWithdrawReturnsToTheSource(t *testing.T) {
	s := newStack(t)
	s.turns("one", "run: mkdir out; printf x > out/result.bin")
	source := s.session
	s.wantPlan(s.rpc("preview", s.here(object{"turn": 2})), "out/result.bin:delete:turn")
	undoID := s.follow(s.rpc("withdraw", s.here(object{"turn": 2}))).Get("undoId").Str
	s.equal("sessions in the sidebar", len(s.visible()), 2)
	s.wantFiles("")

	s.follow(s.rpc("undo", object{"undoId": undoID}))
	s.equal("sidebar", s.visible(), []string{source})
	s.equal("session", s.session, source)
	s.wantFiles("out/result.bin=x")
}

func TestUndoAsksBeforeDiscardingLaterWork(t *testing.T) {
	s := newStack(t)
	s.turns("one", "run: echo old > a")
	undoID := s.follow(s.plugin(s.edit(2, "run: echo new > a"))).Get("undoId").Str
	s.idle()
	s.equal("confirmation for the edit's own turn", s.rpc("preview", object{"undoId": undoID}).Get("needsConfirmation"), false)
	s.turns("run: echo later > b")

	s.refused(s.rpc("undo", object{"undoId": undoID}), "needs-confirmation")
	preview := s.rpc("preview", object{"undoId": undoID})
	s.wantPlan(preview, "a:restore:turn b:delete:turn")
	s.equal("turns that go", preview.Get("turns.#.turn").Array(), []int{2, 3})
	undo := s.follow(s.rpc("undo", object{"undoId": undoID, "planId": preview.Get("planId").Str}))
	s.wantFiles("a=old")

	s.follow(s.rpc("undo", object{"undoId": undo.Get("undoId").Str}))
	s.wantFiles("a=new b=later")
	s.wantPrompts("one", "run: echo new > a", "run: echo later > b")
}

func TestVersions(t *testing.T) {
	s := newStack(t)
	s.turns("one", "run: echo A > a", "after A")
	for _, text := range []string{"run: echo B > a", "run: echo C > c"} {
		s.follow(s.plugin(s.edit(2, text)))
		s.idle()
	}
	versions := s.timeline().Get("turns.1.versions")
	s.equal("pager", []any{versions.Get("current"), versions.Get("ids.#")}, []int{2, 3})
	ids := versions.Get("ids").Array()

	s.follow(s.rpc("switch", s.here(object{"version": ids[0].Str, "scope": "both"})))
	s.wantPrompts("one", "run: echo A > a", "after A")
	s.wantFiles("a=A")
	s.equal("pager", s.timeline().Get("turns.1.versions"), `{"ids":`+versions.Get("ids").Raw+`,"current":0}`)
	s.refused(s.rpc("switch", s.here(object{"version": ids[0].Str})), "nothing-to-remove")

	s.follow(s.rpc("switch", s.here(object{"version": ids[1].Str})))
	s.wantPrompts("one", "run: echo B > a")
	s.wantFiles("a=A")
	s.follow(s.rpc("switch", s.here(object{"version": ids[2].Str, "scope": "both"})))
	s.wantFiles("a=B c=C")

	s.follow(s.plugin(s.rollbackTo(1, object{})))
	s.equal("versions rolled past", s.timeline().Get("nextVersions.ids").Array(), []any{ids[0], ids[1], ids[2], ""})
	s.equal("sidebar", s.visible(), []string{s.session})
}

func TestAVersionKeepsItsFilesThroughBrowsing(t *testing.T) {
	s := newStack(t)
	s.turns("one", "run: echo A > a")
	request := s.edit(2, "run: echo B > b")
	request["files"] = true
	s.follow(s.plugin(request))
	s.idle()
	ids := s.timeline().Get("turns.1.versions.ids").Array()
	s.follow(s.rpc("switch", s.here(object{"version": ids[0].Str})))
	s.follow(s.rpc("switch", s.here(object{"version": ids[1].Str})))
	s.follow(s.rpc("switch", s.here(object{"version": ids[0].Str, "scope": "both"})))
	s.wantFiles("a=A")
}

func TestUndoOfFilesAloneSparesLaterTurns(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a", "two")
	undo := func(turn int) object {
		return object{"undoId": s.ok(s.rpc("withdraw", s.here(object{"turn": turn, "scope": "files"}))).Get("undoId").Str}
	}
	ofNothing, ofA := undo(2), undo(1)
	s.turns("run: echo 1 > b")
	s.refused(s.rpc("undo", object{"undoId": ofA["undoId"], "planId": s.confirmed(ofNothing)["planId"]}), "plan-stale")
	s.ok(s.rpc("undo", ofNothing))
	s.wantFiles("b=1")
	s.ok(s.rpc("undo", ofA))
	s.wantFiles("a=1 b=1")
}

func TestUndoInAKeptSourceTakesBackItsWithdrawToo(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a", "run: echo 2 > b", "run: echo 3 > c")
	undoID := s.follow(s.plugin(s.rollbackTo(2, object{"files": true}))).Get("undoId").Str
	s.ok(s.rpc("withdraw", s.here(object{"turn": 2})))
	s.follow(s.rpc("undo", object{"undoId": undoID}))
	s.wantFiles("a=1 b=2 c=3")
}

func TestAKeptSourceGetsThePermissionAndStaysKept(t *testing.T) {
	s := newStack(t)
	s.turns("one", "two")
	source := s.session
	undoID := s.follow(s.rpc("withdraw", s.here(object{"turn": 2}))).Get("undoId").Str
	s.must(s.dsh.Slash(s.session, "/permission read-only"))
	undoID = s.follow(s.rpc("undo", object{"undoId": undoID})).Get("undoId").Str
	s.equal("permission", s.row().Permission, "read-only")
	s.follow(s.rpc("undo", object{"undoId": undoID}))
	s.equal("the source is in the sidebar", slices.Contains(s.visible(), source), true)
}

func TestUndoThatChangesNoFileIgnoresOtherAgents(t *testing.T) {
	s := newStack(t)
	s.turns("one", "two")
	s.send(dshtest.PromptArgs(s.newSession(), "hold: another agent"))
	defer s.dsh.Model.Release("another agent")
	s.must(s.dsh.Model.WaitAsked("hold: another agent"))
	s.ok(s.rpc("undo", object{"undoId": s.follow(s.plugin(s.rollbackTo(1, object{}))).Get("undoId").Str}))
}
