package connect_test

import (
	"context"
	"net/http"
	"testing"

	"dsh-rollback/proxy/dsh"
)

func (s *scene) caller(cookie string) context.Context {
	return dsh.WithCaller(s.ctx, &http.Request{Header: http.Header{"Cookie": {cookie}}})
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
