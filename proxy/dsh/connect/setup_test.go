package connect_test

import (
	"testing"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/dshtest"
)

// A subagent runs with a sandbox and approval that are no preset, and so does a fork of it.
func TestACustomPermissionIsNeverSwappedForAnother(t *testing.T) {
	t.Parallel()
	s := newScene(t, dshtest.New(t, dshtest.Options{}))
	forkOfSubagent := func(permission string) string {
		parent := must(s.dsh.NewSession(s.dir))
		s.ok(s.dsh.Slash(parent, "/permission "+permission))
		s.ok(s.dsh.Turn(parent, "subagent: true"))
		s.session = s.childOf(parent).ID
		return s.forkFirstTurn()
	}
	narrow, wide := forkOfSubagent("read-only"), forkOfSubagent("workspace-write")
	setup := must(s.host.Setup(s.ctx, narrow))
	s.equal("permission", setup.Permission, "custom (sandbox read-only, approval never)")
	s.ok(s.host.Apply(s.ctx, narrow, setup))
	if err := s.host.Apply(s.ctx, wide, setup); err == nil {
		t.Error("a wider custom permission passed for the narrow one")
	}
}

// DSH notes a switch of plan mode during a turn in the log, but keeps the wish itself in the source's agent.
func TestAForkGetsAPlanModeThatWasPendingAtItsCut(t *testing.T) {
	t.Parallel()
	s := newScene(t, dshtest.New(t, dshtest.Options{}))
	s.ok(s.dsh.Send(s.session, "hold: one"))
	s.ok(s.dsh.Model.WaitAsked("hold: one"))
	s.ok(s.dsh.Slash(s.session, "/plan"))
	s.dsh.Model.Release("one")
	s.ok(s.dsh.WaitIdle(s.session))
	s.turns("two")

	child := s.forkFirstTurn()
	s.ok(s.host.Apply(s.ctx, child, must(s.host.Setup(s.ctx, s.session))))
	s.ok(s.dsh.Turn(child, "next"))
	for _, session := range []string{s.session, child} {
		log := must(s.dsh.Call("session.history", map[string]any{"sessionId": session}))
		s.equal("plan mode in force", log.Get("projections.values.plan.active").Bool(), true)
	}
}

func TestADefaultModelThatWasNeverChosenStaysSo(t *testing.T) {
	t.Parallel()
	s := newScene(t, dshtest.New(t, dshtest.Options{}))
	setup, before := must(s.host.Setup(s.ctx, s.session)), s.defaultModel()
	setup.Model = dsh.Model{Provider: dshtest.Provider, Model: dshtest.OtherModel, ReasoningEffort: "low"}
	s.ok(s.host.Apply(s.ctx, s.session, setup))
	s.equal("setup", must(s.host.Setup(s.ctx, s.session)), setup)
	s.equal("default model", s.defaultModel(), before)
}
