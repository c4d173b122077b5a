package api_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/connect"
	"dsh-rollback/proxy/dsh/dshtest"
)

func (s *stack) rollbackTo(turn int, extra object) object {
	s.t.Helper()
	extra["atSeq"] = s.timeline().Get("turns").Array()[turn-1].Get("endSeq").Int()
	return s.here(extra)
}

func (s *stack) edit(turn int, text string) object {
	return s.here(object{"operation": "edit", "turn": turn, "text": text})
}

func TestRollbackContinuesInPlace(t *testing.T) {
	s := newStack(t)
	s.turns("one", "run: echo 2 > a", "three")
	source, request := s.session, s.rollbackTo(1, object{})
	last := s.timeline().Get("turns.2.endSeq").Int()

	reply := s.follow(s.plugin(request))
	s.equal("sourceKept", reply.Get("sourceKept").Exists(), false)
	s.equal("kept", reply.Get("kept").Int(), request["atSeq"].(int64)+1)
	if total := reply.Get("kept").Int() + reply.Get("removed").Int(); total <= last {
		t.Errorf("kept and removed add up to %d, but the last turn ended at seq %d", total, last)
	}
	s.equal("sidebar", s.visible(), []string{s.session})
	s.wantFiles("a=2")

	s.send(dshtest.PromptArgs(source, "to the old id"))
	s.idle()
	s.wantModelSaw("one", "to the old id")
	s.equal("the old id's timeline", s.rpc("timeline", object{"sessionId": source}).Get("sessionId"), s.session)
}

func TestTheSuccessorTakesTheSourcesPlace(t *testing.T) {
	s := newStack(t)
	host := connect.New(s.dsh.URL, slog.New(slog.DiscardHandler))
	shown := func() []string {
		sidebar, err := host.Sidebar(t.Context())
		s.must(err)
		i := slices.IndexFunc(sidebar.Workspaces, func(w dsh.Workspace) bool { return w.Dir == s.dir })
		return slices.DeleteFunc(sidebar.Workspaces[i].SessionIDs, func(id string) bool { return slices.Contains(sidebar.Archived, id) })
	}
	below := s.session
	s.session = s.newSession()
	s.turns("one", "two", "three")
	s.follow(s.plugin(s.rollbackTo(2, object{})))
	s.equal("from the top", shown(), []string{s.session, below})

	above := s.newSession()
	s.follow(s.plugin(s.rollbackTo(1, object{})))
	s.equal("from the middle", shown(), []string{above, s.session, below})
}

func TestRollbackWithFiles(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a", "run: echo 2 > a", "run: echo 3 > b")
	reply := s.follow(s.plugin(s.rollbackTo(1, object{"files": true, "operation": "not a known one"})))
	s.equal("restored", reply.Get("restored"), 2)
	s.wantFiles("a=1")
	s.wantPrompts("run: echo 1 > a")
}

func TestEditSendsTheNewPromptOnceAndNeverTheOld(t *testing.T) {
	s := newStack(t)
	s.turns("one", "old", "three")
	s.equal("turn", s.follow(s.plugin(s.edit(2, "新的 <b>"))).Get("turn"), 2)
	s.idle()
	s.wantModelSaw("one", "新的 <b>")
	s.turns("next")
	s.wantModelSaw("one", "新的 <b>", "next")
	s.equal("checkpoints", s.timeline().Get("turns.#.checkpoint").Array(), []string{"exact", "exact", "exact"})
}

func TestFirstPromptKeepsItsImages(t *testing.T) {
	s := newStack(t)
	s.send(dshtest.PromptArgs(s.session, "look", dshtest.Pixel))
	s.idle()
	s.follow(s.plugin(s.edit(1, "look again")))
	s.idle()
	s.wantModelSaw("look again")
	s.equal("images sent", s.dsh.Model.LastRequest(s.session).Images, []int{1})
	s.equal("sidebar", s.visible(), []string{s.session})

	reply := s.follow(s.rpc("withdraw", s.here(object{"turn": 1})))
	s.equal("draft", reply.Get("draft"), "look again")
	s.equal("image", reply.Get("images.0.data"), dshtest.Pixel.Data)
	s.wantPrompts()
	s.equal("folder", s.row().Dir, s.dir)
}

func TestSuccessorKeepsTheCurrentSettings(t *testing.T) {
	s := newStack(t)
	s.turns("one", "two")
	for _, call := range []struct {
		method  string
		request object
	}{
		{"session.rename", s.here(object{"title": "我的标题"})},
		{"session.selectModel", s.here(object{"provider": dshtest.Provider, "model": dshtest.OtherModel})},
		// Choosing elsewhere makes the first model the user's default again.
		{"session.selectModel", object{"sessionId": s.newSession(), "provider": dshtest.Provider, "model": dshtest.DefaultModel}},
	} {
		_, err := s.dsh.Call(call.method, call.request)
		s.must(err)
	}
	s.must(s.dsh.Slash(s.session, "/permission read-only"))
	defaults := func() string {
		data, err := os.ReadFile(filepath.Join(s.dsh.Home, "settings.yaml"))
		s.must(err)
		return string(data)
	}
	before := defaults()

	s.follow(s.plugin(s.rollbackTo(1, object{})))
	s.turns("next")
	s.equal("title", s.row().Title, "我的标题")
	s.equal("permission", s.row().Permission, "read-only")
	s.equal("model", s.dsh.Model.LastRequest(s.session).Model, dshtest.OtherModel)
	s.equal("settings.yaml", defaults(), before)
}

func TestRefusals(t *testing.T) {
	s := newStack(t)
	s.turns("one", "subagent: echo 1 > a")
	for code, reply := range map[string]object{
		"session-not-found": {"sessionId": "../../etc", "atSeq": 1},
		"turn-unavailable":  s.here(object{"atSeq": 1 << 40}),
		"nothing-to-remove": s.rollbackTo(2, object{}),
		"turn-not-found":    s.edit(3, "x"),
		"invalid-args":      s.edit(1, " \n"),
	} {
		s.refused(s.plugin(reply), code)
	}
	s.refused(s.rpc("undo", object{"undoId": "../journal"}), "undo-not-found")
	s.refused(s.rpc("switch", s.here(object{"version": "none"})), "version-not-found")
	s.refused(s.rpc("withdraw", s.here(object{"turn": 2, "paths": []string{"../outside"}})), "invalid-args")
	s.refused(s.rpc("withdraw", s.here(object{"turn": 2, "planId": "none"})), "plan-stale")

	rows, err := s.dsh.Sessions()
	s.must(err)
	subagents := 0
	for _, row := range rows {
		if row.ParentID == s.session && row.Subagent {
			subagents++
			s.refused(s.rpc("withdraw", object{"sessionId": row.ID, "turn": 1}), "subagent-session")
			s.equal("blocked", s.ok(s.rpc("timeline", object{"sessionId": row.ID})).Get("blocked"), "subagent-session")
		}
	}
	s.equal("subagents", subagents, 1)

	s.send(dshtest.PromptArgs(s.session, "hold: refusals"))
	s.must(s.dsh.Model.WaitAsked("hold: refusals"))
	s.equal("blocked", s.timeline().Get("blocked"), "agent-running")
	s.refused(s.plugin(s.edit(1, "x")), "agent-running")
	s.dsh.Model.Release("refusals")
	s.idle()
	s.equal("sidebar", s.visible(), []string{s.session})
	s.wantFiles("a=1")
}
