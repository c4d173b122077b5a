package api_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"dsh-rollback/proxy/dsh/dshtest"
)

func TestBadRequestsNameTheirCause(t *testing.T) {
	s := newStack(t)
	const plugin, rpc = "/api/conversation-rollback", "/rollback/rpc"
	for _, bad := range []struct{ path, body, code, cause string }{
		{plugin, ``, "bad-json", "not JSON"},
		{plugin, `{"sessionId":`, "bad-json", "not JSON"},
		{plugin, strings.Repeat("[", 1<<20), "bad-json", "depth"},
		{plugin, `[]`, "invalid-args", "object"},
		{plugin, `{"atSeq":3}`, "invalid-args", "sessionId"},
		{plugin, `{"sessionId":"s","atSeq":1.5}`, "invalid-args", "atSeq"},
		{plugin, `{"sessionId":"s","atSeq":-1}`, "invalid-args", "atSeq"},
		{plugin, `{"operation":"edit","sessionId":"s","turn":"1","text":"x"}`, "invalid-args", "turn"},
		{plugin, `{"operation":"edit","sessionId":"s","turn":1}`, "invalid-args", "text"},
		{plugin, `{"operation":"settings.update","patch":{"outline":"no"}}`, "invalid-args", "patch.outline"},
		{plugin, `{"text":"` + strings.Repeat("x", 16<<20) + `"}`, "invalid-args", "16 MiB"},
		{rpc, `{"method":"format"}`, "invalid-args", "format"},
		{rpc, `{"method":"timeline"}`, "invalid-args", "sessionId"},
		{rpc, `{"method":"withdraw","params":{"sessionId":"s","turn":1,"scope":"all"}}`, "invalid-args", "scope"},
		{rpc, `{"method":"config.update","params":{"sessionId":"s","patch":{}}}`, "invalid-args", "gitAutoCommit"},
	} {
		reply := s.post(bad.path, []byte(bad.body))
		if reply.Get("code").Str != bad.code || !strings.Contains(reply.Get("message").Str, bad.cause) {
			t.Errorf("%.60s: want %s about %q, got %s", bad.body, bad.code, bad.cause, reply.Raw)
		}
	}
	for _, path := range []string{plugin, rpc} {
		response, err := http.Get(s.url + path)
		s.must(err)
		s.must(response.Body.Close())
		s.equal("status of GET", response.StatusCode, http.StatusMethodNotAllowed)
	}
}

func TestSettings(t *testing.T) {
	s := newStack(t)
	revision := s.ok(s.plugin(object{"operation": "settings.get"})).Get("revision").Int()
	update := object{"operation": "settings.update", "patch": object{"outline": false}, "expectedRevision": revision}
	s.equal("outline", s.ok(s.plugin(update)).Get("outline"), false)
	conflict := s.plugin(update)
	s.refused(conflict, "settings-conflict")
	s.equal("the conflict's state", []any{conflict.Get("outline"), conflict.Get("revision")}, []any{false, revision + 1})
	s.ok(s.plugin(object{"operation": "settings.update", "patch": object{"outline": true}}))

	s.equal("gitAutoCommit", s.ok(s.rpc("config.get", s.here(object{}))).Get("gitAutoCommit"), true)
	s.wantFiles("")
	s.ok(s.rpc("config.update", s.here(object{"patch": object{"gitAutoCommit": false}})))
	s.equal("gitAutoCommit", s.ok(s.rpc("config.get", s.here(object{}))).Get("gitAutoCommit"), false)
}

func TestATabIsToldToFollow(t *testing.T) {
	s := newStack(t)
	s.turns("one", "two")
	socket, _, err := websocket.Dial(t.Context(), s.url+"/rollback/events", &websocket.DialOptions{ //nolint:bodyclose // the socket owns it
		HTTPHeader: http.Header{"Cookie": {s.dsh.Cookie()}},
	})
	s.must(err)
	defer socket.CloseNow()
	source := s.session
	s.must(wsjson.Write(t.Context(), socket, object{"view": source}))
	s.follow(s.plugin(s.rollbackTo(1, object{})))

	var message object
	for message["type"] != "replaced" {
		s.must(wsjson.Read(t.Context(), socket, &message))
	}
	s.equal("message", []any{message["from"], message["to"]}, []string{source, s.session})
	s.equal("sidebar, although the tab never moved", s.visible(), []string{s.session})
}

func TestOnlyWhomDSHAdmitsMayCall(t *testing.T) {
	s := newStackOn(t, dshtest.New(t, dshtest.Options{StandIn: "0.1.5"}))
	s.turns("run: echo 1 > a") // the proxy has now seen a cookie, and has the token
	promptPath, prompt := s.dsh.Request("session.prompt", dshtest.PromptArgs(s.session, "run: rm a"))
	for path, body := range map[string][]byte{
		"/rollback/rpc":              rpcBody("withdraw", s.here(object{"turn": 1})),
		"/api/conversation-rollback": encode(object{"operation": "settings.get"}),
		"/rollback/events":           nil,
		promptPath:                   prompt,
	} {
		response, err := http.Post(s.url+path, "application/json", bytes.NewReader(body))
		s.must(err)
		s.must(response.Body.Close())
		s.equal("status of "+path, response.StatusCode, http.StatusUnauthorized)
	}
	s.wantFiles("a=1")
}
