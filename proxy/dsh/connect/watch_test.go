package connect_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"sync/atomic"
	"testing"
	"time"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/dshtest"
)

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
