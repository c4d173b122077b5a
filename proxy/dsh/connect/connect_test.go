package connect_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/connect"
	"dsh-rollback/proxy/dsh/dshtest"
)

func hostAt(address string) *connect.Host {
	return connect.New(must(url.Parse(address)), slog.New(slog.DiscardHandler))
}

func (s *scene) caller(cookie string) context.Context {
	return dsh.WithCaller(s.ctx, &http.Request{Header: http.Header{"Cookie": {cookie}}})
}

func standIn(t *testing.T) *scene {
	return newScene(t, dshtest.New(t, dshtest.Options{StandIn: "0.1.5"}))
}

func TestACallerNeverGetsAnotherCookie(t *testing.T) {
	s := standIn(t)
	s.ok(s.host.Admit(s.ctx))
	s.ok(s.host.Admit(s.caller("theme=dark; " + s.dsh.Cookie())))
	for _, cookie := range []string{"", "dsh-auth-x=forged"} {
		stranger := s.caller(cookie)
		s.fails("Admit", s.host.Admit(stranger), dsh.ErrUnauthorized)
		s.fails("a call", s.host.Archive(stranger, s.session), dsh.ErrUnauthorized)
		_, err := s.host.Sidebar(stranger)
		s.fails("a stream", err, dsh.ErrUnauthorized)
	}
}

func TestBackgroundWorkWaitsForTheFirstAdmittedCaller(t *testing.T) {
	for name, query := range map[string]string{"no token": "", "stale token": "/?token=stale"} {
		t.Run(name, func(t *testing.T) {
			s := standIn(t)
			s.host = hostAt(s.dsh.Origin() + query)
			w := s.startWatching()
			s.fails("background", s.host.Admit(s.ctx), dsh.ErrUnauthorized)
			s.ok(s.host.Admit(s.caller(s.dsh.Cookie())))
			s.fails("a stranger", s.host.Admit(s.caller("")), dsh.ErrUnauthorized)
			s.ok(s.host.Admit(s.ctx))
			<-w.connected
			s.turns("one")
			s.sees(w, s.session, "( one answer )")
		})
	}
}

func TestAnIdleWatchAnswersPings(t *testing.T) {
	t.Parallel()
	s := standIn(t)
	w := s.watch()
	select {
	case err := <-w.ended:
		t.Fatal(err)
	case <-time.After(6500 * time.Millisecond): // The third unanswered ping would have dropped the socket.
	}
	s.turns("one")
	s.sees(w, s.session, "( one answer )")
}

func TestAnUnclearedForkRunsTheDroppedPrompt(t *testing.T) {
	s := standIn(t)
	s.turns("one", "dropped")
	child := must(s.host.Fork(s.ctx, s.session, 0))
	s.equal("prompts", s.modelSees(child, dsh.Prompt{Text: "next"}).Prompts, []string{"one", "dropped", "next"})
}

func TestTheStandInHoldsRequestsToTheValidators(t *testing.T) {
	d := must(dshtest.Start(dshtest.Options{StandIn: "0.1.5"}))
	defer d.Close()
	for _, request := range []map[string]any{{"sessionId": 1}, {"sessionId": "a", "atSeg": 1}} {
		before := d.Faults()
		if _, err := d.Call("session.fork", request); err == nil || d.Faults() == before {
			t.Errorf("%v passed", request)
		}
	}
}

func TestFollowsARestartAsAnotherVersion(t *testing.T) {
	t.Parallel()
	s := newScene(t, dshtest.New(t, dshtest.Options{}))
	s.ok(s.host.Admit(s.ctx))
	for _, version := range []string{"0.1.5", "", "0.2"} {
		s.ok(s.dsh.RestartAs(version))
		if s.dsh.Cookie() != "" {
			s.fails("a stranger", s.host.Admit(s.caller("")), dsh.ErrUnauthorized)
		}
		session := must(s.host.Create(s.caller(s.dsh.Cookie()), dsh.NewSession{Dir: s.dir}))
		w := s.watch()
		s.equal("prompts", s.modelSees(session, dsh.Prompt{Text: "hello"}).Prompts, []string{"hello"})
		s.sees(w, session, "( hello answer )")
	}
}

func TestAMissingCallIsUnsupportedAndNamed(t *testing.T) {
	t.Setenv("STANDIN_MISSING", "workspace/archiveSession,workspace/follow,session/canOpenWorkspacePath,session.export")
	s := standIn(t)
	_, streamErr := s.host.Sidebar(s.ctx)
	for name, err := range map[string]error{"workspace/follow": streamErr, "workspace/archiveSession": s.host.Archive(s.ctx, s.session)} {
		s.fails(name, err, dsh.ErrUnsupported)
		s.equal("named", strings.Contains(err.Error(), name), true)
	}
	s.ok(s.host.Admit(s.caller(s.dsh.Cookie())))
	s.ok(s.host.Flush(s.ctx, s.session))
}

func TestFlushFailsWhenDSHCannotWriteTheSession(t *testing.T) {
	t.Parallel()
	s := newScene(t, dshtest.New(t, dshtest.Options{}))
	s.turns("one")
	s.ok(s.host.Flush(s.ctx, s.session))
	logs := filepath.Join(s.dsh.Home, "sessions")
	s.ok(os.Rename(logs, logs+"-away"))
	s.ok(os.WriteFile(logs, nil, 0o600))
	if err := s.host.Flush(s.ctx, s.forkFirstTurn()); err == nil {
		t.Error("a fork that is only in DSH's memory passed for written")
	}
}

func TestAWatchKnowsTheSessionsWithoutCalls(t *testing.T) {
	t.Parallel()
	s := newScene(t, dshtest.New(t, dshtest.Options{}))
	var calls atomic.Int64
	relay := httputil.NewSingleHostReverseProxy(s.dsh.URL)
	counting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		relay.ServeHTTP(w, r)
	}))
	t.Cleanup(counting.Close)
	s.host = hostAt(counting.URL)
	s.ok(s.dsh.Send(s.session, "hold: for ever"))
	s.watch()
	s.eventually("answers without a call", func() bool {
		before := calls.Load()
		s.ok(s.host.Admit(s.ctx))
		s.equal("running", must(s.host.Running(s.ctx)), []string{s.session})
		return calls.Load() == before
	})

	s.session = must(s.dsh.NewSession(s.dir))
	s.turns("subagent: true")
	subagent, fork := s.childOf(s.session).ID, s.forkFirstTurn()
	switched := must(s.dsh.NewSession(s.dir))
	must(s.dsh.Call("agentPreset.select", map[string]any{"sessionId": switched, "agentPreset": "minimal"}))
	s.equal("preset", must(s.host.Session(s.ctx, switched)).Preset, "minimal")
	for _, id := range []string{s.session, subagent, fork, switched} {
		want, before := s.listed(id), calls.Load()
		s.equal("session", must(s.host.Session(s.ctx, id)), want)
		s.equal("calls", calls.Load(), before)
	}
}

func TestArchiveDoesNotStopASessionsWork(t *testing.T) {
	s := newScene(t, dshtest.New(t, dshtest.Options{StandIn: "0.1.7"}))
	s.ok(s.dsh.Send(s.session, "hold: for ever"))
	s.fails("Archive", s.host.Archive(s.ctx, s.session), dsh.ErrSessionActive)
}

func TestASessionIsArchivedOnlyOnceItsBackgroundJobHasEnded(t *testing.T) {
	t.Parallel()
	s := newScene(t, dshtest.New(t, dshtest.Options{}))
	finish := s.startTool("job")
	s.ok(s.dsh.WaitIdle(s.session))
	w := s.watch()
	s.turns("two")
	s.sees(w, s.session, "( two answer )")
	s.fails("Archive", s.host.Archive(s.ctx, s.session), dsh.ErrSessionActive)
	finish()
	s.sees(w, s.session, "( two answer ) ( answer )")
	s.ok(s.host.Archive(s.ctx, s.session))
}

func TestAnotherServerAdmitsNobody(t *testing.T) {
	s := &scene{TB: t}
	for name, handler := range map[string]http.HandlerFunc{"404": http.NotFound, "200": func(http.ResponseWriter, *http.Request) {}} {
		server := httptest.NewServer(handler)
		s.fails(name, hostAt(server.URL).Admit(t.Context()), dsh.ErrUnreachable)
		server.Close()
	}
}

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
