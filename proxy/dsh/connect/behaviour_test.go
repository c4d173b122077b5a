package connect_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/dshtest"
)

// behaviours hold for every DSH, whichever protocol it speaks.
var behaviours = map[string]func(*scene){
	"history holds the turns, and nothing after its last seq": func(s *scene) {
		s.equal("a new session", outline(s.events(s.session)), "")
		s.turns("你好 <b>\"one\"</b>")
		first := must(s.host.History(s.ctx, s.session, -1))
		s.turns("run: true", "three")
		s.equal("first turn", outline(first.Events), "( 你好 <b>\"one\"</b> answer )")
		rest := must(s.host.History(s.ctx, s.session, first.LastSeq))
		s.equal("later turns", outline(rest.Events), "( run: true answer tool answer ) ( three answer )")
		s.equal("all turns", s.events(s.session), append(first.Events, rest.Events...))
		s.equal("the end", must(s.host.History(s.ctx, s.session, rest.LastSeq)), dsh.History{LastSeq: rest.LastSeq})
	},
	"an unknown session is not found": func(s *scene) {
		_, err := s.host.History(s.ctx, "nobody", -1)
		s.fails("History", err, dsh.ErrSessionNotFound)
		_, err = s.host.Session(s.ctx, "nobody")
		s.fails("Session", err, dsh.ErrSessionNotFound)
		_, err = s.host.Setup(s.ctx, "nobody")
		s.fails("Setup", err, dsh.ErrSessionNotFound)
		_, err = s.host.Fork(s.ctx, "nobody", 1)
		s.fails("Fork", err, dsh.ErrSessionNotFound)
		s.fails("Archive", s.host.Archive(s.ctx, "nobody"), dsh.ErrSessionNotFound)
	},
	"a fork keeps message ids and never runs the prompt that it dropped": func(s *scene) {
		s.turns("one", "run: touch dropped")
		s.ok(os.Remove(filepath.Join(s.dir, "dropped")))
		child := s.forkFirstTurn()
		kept := s.events(child)
		s.equal("inherited events", kept, s.events(s.session)[:len(kept)])
		s.equal("queued", must(s.host.Setup(s.ctx, child)).Queued, 0)
		s.equal("prompts", s.modelSees(child, dsh.Prompt{Text: "instead"}).Prompts, []string{"one", "instead"})
		s.equal("files", len(must(os.ReadDir(s.dir))), 0)
	},
	"the same text can be sent twice": func(s *scene) {
		s.modelSees(s.session, dsh.Prompt{Text: "again"})
		s.equal("prompts", s.modelSees(s.session, dsh.Prompt{Text: "again"}).Prompts, []string{"again", "again"})
	},
	"prompts left by a stopped turn are counted and cleared": func(s *scene) {
		s.turns("one")
		s.ok(s.dsh.Send(s.session, "hold: "+s.session))
		s.ok(s.dsh.Model.WaitAsked("hold: " + s.session))
		s.ok(s.dsh.Send(s.session, "waits"))
		s.ok(s.dsh.Send(s.session, "waits too"))
		s.equal("queued while running", must(s.host.Setup(s.ctx, s.session)).Queued, 2)
		must(s.dsh.Call("session.cancel", map[string]any{"sessionId": s.session}))
		s.ok(s.dsh.WaitIdle(s.session))
		s.equal("queued after the stop", must(s.host.Setup(s.ctx, s.session)).Queued, 2)
		s.ok(s.host.ClearQueue(s.ctx, s.session))
		s.equal("prompts", s.modelSees(s.session, dsh.Prompt{Text: "next"}).Prompts, []string{"one", "hold: " + s.session, "next"})
	},
	"what waited when a turn was stopped stays with the source, and a flushed fork survives a crash": func(s *scene) {
		defer s.startTool("run")()
		s.ok(s.dsh.Send(s.session, "waits"))
		must(s.dsh.Call("session.cancel", map[string]any{"sessionId": s.session}))
		s.ok(s.dsh.WaitIdle(s.session))
		child := s.forkFirstTurn()
		s.equal("queued in the fork", must(s.host.Setup(s.ctx, child)).Queued, 0)
		s.ok(s.host.Flush(s.ctx, s.session))
		s.ok(s.host.Apply(s.ctx, child, dsh.Setup{Permission: "read-only"}))
		s.ok(s.host.Flush(s.ctx, child))
		s.dsh.Kill()
		s.ok(s.dsh.Restart())
		setup := must(s.host.Setup(s.ctx, child))
		s.equal("the fork after a crash", []any{setup.Queued, setup.Permission}, []any{0, "read-only"})
		s.equal("queued in the source after a crash", must(s.host.Setup(s.ctx, s.session)).Queued, 1)
	},
	"a fork gets the source's setup, and the default model stays": func(s *scene) {
		s.turns("one", "two")
		s.selectModel(s.session, dshtest.OtherModel)
		s.selectModel(must(s.dsh.NewSession(s.dir)), dshtest.DefaultModel)
		s.ok(s.dsh.Slash(s.session, "/permission read-only"))
		s.ok(s.dsh.Slash(s.session, "/plan"))
		must(s.dsh.Call("session.rename", map[string]any{"sessionId": s.session, "title": "新 title"}))
		want, before := must(s.host.Setup(s.ctx, s.session)), s.defaultModel()
		s.equal("setup", []any{want.Title, want.Model.Model, want.Permission, want.PlanMode}, []any{"新 title", dshtest.OtherModel, "read-only", true})

		child := s.forkFirstTurn()
		s.ok(s.host.Apply(s.ctx, child, want))
		s.equal("the child's setup", must(s.host.Setup(s.ctx, child)), want)
		s.equal("default model", s.defaultModel(), before)
		s.equal("model asked", s.modelSees(child, dsh.Prompt{Text: "next"}).Model, dshtest.OtherModel)

		want.PlanMode = false
		s.ok(s.host.Apply(s.ctx, child, want))
		s.equal("plan mode", must(s.host.Setup(s.ctx, child)).PlanMode, false)
	},
	"applying the setup that a session has adds nothing to its log": func(s *scene) {
		s.turns("one", "two")
		child := s.forkFirstTurn()
		before := must(s.host.History(s.ctx, child, -1)).LastSeq
		s.ok(s.host.Apply(s.ctx, child, must(s.host.Setup(s.ctx, child))))
		s.equal("last seq", must(s.host.History(s.ctx, child, -1)).LastSeq, before)
	},
	"a permission that cannot be given fails": func(s *scene) {
		for _, permission := range []string{"", "custom", "no-such-preset", "custom (sandbox read-only, approval never)"} {
			if err := s.host.Apply(s.ctx, s.session, dsh.Setup{Permission: permission}); err == nil {
				s.Errorf("Apply accepted the permission %q", permission)
			}
		}
	},
	"an image and the time zone can be sent again": func(s *scene) {
		s.modelSees(s.session, dsh.Prompt{Text: "look", Images: []dsh.Image{dshtest.Pixel}, TimeZone: "Asia/Shanghai"})
		events := s.events(s.session)
		message := events[slices.IndexFunc(events, func(e dsh.Event) bool { return e.Message.Human })].Message
		s.equal("time zone", message.TimeZone, "Asia/Shanghai")
		image := must(s.host.Image(s.ctx, s.session, message.Images[0]))
		s.equal("image", image, dshtest.Pixel)
		other := must(s.host.Create(s.ctx, dsh.NewSession{Dir: s.dir}))
		s.equal("images", s.modelSees(other, dsh.Prompt{Images: []dsh.Image{image}}).Images, []int{1})
	},
	"a new session takes another's place in the sidebar": func(s *scene) {
		workspace := func() dsh.Workspace {
			all := must(s.host.Sidebar(s.ctx)).Workspaces
			return all[slices.IndexFunc(all, func(w dsh.Workspace) bool { return w.Dir == s.dir })]
		}
		top := must(s.dsh.NewSession(s.dir))
		created := must(s.host.Create(s.ctx, dsh.NewSession{ID: "next-" + s.session, WorkspaceID: workspace().ID, Dir: s.dir, Preset: "standard"}))
		s.ok(s.host.Place(s.ctx, workspace().ID, created, s.session))
		s.ok(s.host.Archive(s.ctx, s.session))
		s.ok(s.host.Archive(s.ctx, s.session))
		s.equal("order", workspace().SessionIDs, []string{top, created, s.session})
		s.equal("archived", slices.Contains(must(s.host.Sidebar(s.ctx)).Archived, s.session), true)
		s.equal("listed", must(s.host.Session(s.ctx, created)), dsh.Session{ID: created, Dir: s.dir, Preset: "standard"})
	},
	"watch reports new turns of old, new and forked sessions, and only those": func(s *scene) {
		s.turns("before", "and before")
		w := s.watch()
		s.turns("run: true")
		s.sees(w, s.session, "( run: true answer tool answer )")
		for _, session := range []string{must(s.dsh.NewSession(s.dir)), s.forkFirstTurn()} {
			s.ok(s.dsh.Turn(session, "new"))
			s.sees(w, session, "( new answer )")
		}
	},
	"watch keeps up with queued prompts and steering": func(s *scene) {
		w, held := s.watch(), "hold: "+s.session
		s.ok(s.dsh.Send(s.session, held))
		s.ok(s.dsh.Model.WaitAsked(held))
		s.ok(s.dsh.Send(s.session, "second"))
		s.ok(s.dsh.Send(s.session, "run: true\nrun: true\nrun: true"))
		s.ok(s.dsh.Steer(s.session, "steered"))
		s.dsh.Model.Release(s.session)
		s.sees(w, s.session, "( "+held+" answer steered answer ) ( second answer ) ( run: true\nrun: true\nrun: true answer tool answer tool answer tool answer )")
		s.equal("events", w.seen(s.session), s.events(s.session))
	},
	"watch joins a turn that is under way": func(s *scene) {
		held := "hold: " + s.session
		s.ok(s.dsh.Send(s.session, held))
		s.ok(s.dsh.Model.WaitAsked(held))
		w := s.watch()
		s.dsh.Model.Release(s.session)
		s.sees(w, s.session, "answer )")
	},
	"a subagent is listed and watched": func(s *scene) {
		w := s.watch()
		s.turns("subagent: touch made")
		child := s.childOf(s.session)
		s.equal("child", []any{child.Subagent, child.Dir}, []any{true, s.dir})
		s.sees(w, child.ID, "( run: touch made answer tool answer )")
		s.equal("its history", outline(s.events(child.ID)), "( run: touch made answer tool answer )")
		must(os.Stat(filepath.Join(s.dir, "made")))
	},
	"running agents are known at once, with a watch or without": func(s *scene) {
		isRunning := func(sessionID string) bool { return slices.Contains(must(s.host.Running(s.ctx)), sessionID) }
		s.ok(s.dsh.Send(s.session, "hold: "+s.session))
		s.equal("with no watch", isRunning(s.session), true)
		s.watch()
		other := must(s.dsh.NewSession(s.dir))
		for round := range 10 {
			gate := fmt.Sprint(other, round)
			s.ok(s.dsh.Send(other, "hold: "+gate))
			s.equal("just prompted", isRunning(other), true)
			s.dsh.Model.Release(gate)
			s.eventually("the list to say idle", func() bool { return !s.listed(other).Running })
			s.equal("just done", isRunning(other), false)
		}
		s.equal("since before the watch", isRunning(s.session), true)
		s.dsh.Model.Release(s.session)
		s.ok(s.dsh.WaitIdle(s.session))
		s.equal("after its turn", isRunning(s.session), false)
	},
	"a running subagent is known": func(s *scene) {
		s.watch()
		finish := s.startTool("subagent")
		running, child := must(s.host.Running(s.ctx)), s.childOf(s.session)
		finish()
		s.equal("running", slices.Contains(running, child.ID), true)
		s.eventually("its end", func() bool { return !slices.Contains(must(s.host.Running(s.ctx)), child.ID) })
	},
	"a restart is reported, and survived": func(s *scene) {
		s.turns("one")
		before, w := s.events(s.session), s.watch()
		last := must(s.host.History(s.ctx, s.session, -1)).LastSeq
		s.dsh.Stop()
		s.fails("Watch", <-w.ended, dsh.ErrUnreachable)
		s.fails("Admit", s.host.Admit(s.ctx), dsh.ErrUnreachable)
		s.ok(s.dsh.Restart())
		w = s.watch()
		s.equal("history", s.events(s.session), before)
		s.equal("last seq, which waking the agent would move", must(s.host.History(s.ctx, s.session, -1)).LastSeq, last)
		s.turns("two")
		s.sees(w, s.session, "( two answer )")
	},
}

func TestBehaviour(t *testing.T) {
	for _, standIn := range append([]string{""}, dshtest.StandIns...) {
		t.Run(cmp.Or(standIn, "real"), func(t *testing.T) {
			t.Parallel()
			d := dshtest.New(t, dshtest.Options{StandIn: standIn})
			for name, behaviour := range behaviours {
				t.Run(name, func(t *testing.T) { behaviour(newScene(t, d)) })
			}
		})
	}
}
