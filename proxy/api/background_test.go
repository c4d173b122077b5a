package api_test

import (
	"slices"
	"strings"
	"testing"

	"dsh-rollback/proxy/dsh/dshtest"
)

// newBackgroundStack is on the real DSH, as the stand-in has no background work.
// Its model starts that for "job: <shell>" and "delegate: <lines, joined by |>".
func newBackgroundStack(t *testing.T) *stack {
	t.Helper()
	return newStackOn(t, dshtest.New(t, dshtest.Options{Script: func(r dshtest.Request) (dshtest.Reply, bool) {
		kind, work, _ := strings.Cut(r.Prompt(), ": ")
		reply := dshtest.Reply{Tool: "bash", Args: object{"command": work, "description": kind, "run_in_background": true}}
		if kind == "delegate" {
			delete(reply.Args, "command")
			reply.Tool, reply.Args["prompt"] = "subagent", strings.ReplaceAll(work, "|", "\n")
		}
		return reply, r.Step == 0 && (kind == "job" || kind == "delegate")
	}}))
}

// DSH starts a turn in the source when its background work ends.
func TestASourceWithBackgroundWorkStaysInTheSidebar(t *testing.T) {
	s := newBackgroundStack(t)
	for _, prompt := range []string{"job: sleep 60", "delegate: hold: never"} {
		s.session = s.newSession()
		s.turns("one", prompt)
		source := s.session
		s.equal("sourceKept", s.follow(s.plugin(s.rollbackTo(1, object{}))).Get("sourceKept"), true)
		s.equal("in the sidebar after "+prompt, slices.Contains(s.visible(), source), true)
	}
}

func TestChangesBesideABackgroundSubagentNeedConfirming(t *testing.T) {
	s := newBackgroundStack(t)
	const task = "hold: subagent\nrun: echo sub > sub"
	s.turns("delegate: " + strings.ReplaceAll(task, "\n", "|"))
	s.must(s.dsh.Model.WaitAsked(task))
	s.refused(s.rpc("preview", s.here(object{"turn": 1})), "workspace-busy")
	s.write("notes", "mine")

	s.send(dshtest.PromptArgs(s.session, "hold: second"))
	s.must(s.dsh.Model.WaitAsked("hold: second"))
	s.dsh.Model.Release("subagent")
	s.eventually("the subagent's file", func() bool { return s.files() == "notes=mine sub=sub" })
	s.dsh.Model.Release("second")
	s.eventually("all to be idle", func() bool { return s.rpc("preview", s.here(object{"turn": 2})).Get("ok").Bool() })
	s.idle()
	s.wantPlan(s.rpc("preview", s.here(object{"turn": 2})), "sub:delete:both")
	s.wantPlan(s.rpc("preview", s.here(object{"turn": 1})), "notes:delete:both sub:delete:both")
}

func TestASlashCommandThatStartsATurnIsHeld(t *testing.T) {
	s := newBackgroundStack(t)
	s.write("a", "0")
	s.post(s.dsh.Request("commands.execute", object{"agentId": s.session, "line": "/plan run: echo 1 > a", "images": []any{}}))
	s.eventually("the turn", func() bool { return s.files() == "a=1" })
	s.idle()
	s.equal("checkpoint", s.timeline().Get("turns.0.checkpoint"), "exact")
	s.follow(s.rpc("withdraw", s.here(object{"turn": 1})))
	s.wantFiles("a=0")
}
