package connect_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/connect"
	"dsh-rollback/proxy/dsh/dshtest"
)

func hostAt(address string) *connect.Host {
	return connect.New(must(url.Parse(address)), slog.New(slog.DiscardHandler))
}

func standIn(t *testing.T) *scene {
	return newScene(t, dshtest.New(t, dshtest.Options{StandIn: "0.1.5"}))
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

func TestWhatDSHCannotWriteIsAnError(t *testing.T) {
	t.Parallel()
	s := newScene(t, dshtest.New(t, dshtest.Options{}))
	s.turns("one")
	s.ok(s.host.Flush(s.ctx, s.session))
	block := func(folder string) {
		path := filepath.Join(s.dsh.Home, folder)
		s.ok(os.Rename(path, path+"-away"))
		s.ok(os.WriteFile(path, nil, 0o600))
	}
	block("sessions")
	if err := s.host.Flush(s.ctx, s.forkFirstTurn()); err == nil {
		t.Error("a fork that is only in DSH's memory passed for written")
	}
	block("storages")
	if err := s.host.Archive(s.ctx, s.session); err == nil || !strings.Contains(err.Error(), "storages") {
		t.Errorf("Archive: got %v, want DSH's reason", err)
	}
}

func TestAWaitingPromptIsSeenBehindAnotherSessionsLargeQueue(t *testing.T) {
	t.Parallel()
	s := newScene(t, dshtest.New(t, dshtest.Options{}))
	s.ok(s.dsh.Send(s.session, "hold: for ever"))
	s.ok(s.dsh.Model.WaitAsked("hold: for ever"))
	s.ok(s.dsh.Send(s.session, strings.Repeat("x", 6<<20))) // more than a socket's buffers hold

	s.session = must(s.dsh.NewSession(s.dir))
	defer s.startTool("run")()
	s.ok(s.dsh.Send(s.session, "waits"))
	must(s.dsh.Call("session.cancel", map[string]any{"sessionId": s.session}))
	s.ok(s.dsh.WaitIdle(s.session))
	for range 50 {
		s.equal("queued", must(s.host.Setup(s.ctx, s.session)).Queued, 1)
	}
}

func TestArchiveDoesNotStopASessionsWork(t *testing.T) {
	s := newScene(t, dshtest.New(t, dshtest.Options{StandIn: "0.1.7"}))
	s.ok(s.dsh.Send(s.session, "hold: for ever"))
	s.fails("Archive", s.host.Archive(s.ctx, s.session), dsh.ErrSessionActive)
}

func TestAnotherServerAdmitsNobody(t *testing.T) {
	s := &scene{TB: t}
	for name, handler := range map[string]http.HandlerFunc{"404": http.NotFound, "200": func(http.ResponseWriter, *http.Request) {}} {
		server := httptest.NewServer(handler)
		s.fails(name, hostAt(server.URL).Admit(t.Context()), dsh.ErrUnreachable)
		server.Close()
	}
}
