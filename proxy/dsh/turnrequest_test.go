package dsh

import (
	"strings"
	"testing"
)

func TestReaddressChangesOnlyTheSession(t *testing.T) {
	for path, body := range map[string]string{
		"/api/session.prompt":   `{"payload":{"content":[{"text":"\"sessionId\":\"old\" 你好","sessionId":"old"}], "sessionId" : "ID"}}`,
		"/api/goal.resume":      "\n {\"payload\":{\"sessionId\":\"ID\",\"ref\":{\"id\":\"old\"}}}",
		"/api/session/prompt":   `{"rpcId":"old","payload":{"args":{"request":{"requestId":"old","sessionId":"ID"}}}}`,
		"/api/commands/execute": `{"payload":{"args":{"agentId":"ID","line":"/plan old"}}}`,
	} {
		for _, spelling := range []string{"old", `\u006fld`} {
			request, ok := ParseTurnRequest(path, []byte(strings.Replace(body, "ID", spelling, 1)))
			if !StartsTurn(path) || !ok || request.SessionID != "old" {
				t.Fatalf("%s: session %q, %v", path, request.SessionID, ok)
			}
			if got, want := string(request.Readdress(`a "new" one`)), strings.Replace(body, "ID", `a \"new\" one`, 1); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestOtherRequestsStartNoTurn(t *testing.T) {
	if _, ok := ParseTurnRequest("/api/session.rename", []byte(`{"payload":{"sessionId":"a"}}`)); ok || StartsTurn("/api/session.rename") {
		t.Error("a rename starts a turn")
	}
	for _, body := range []string{"", "null", `{"payload":{"sessionId":7}}`, `{"payload":{"sessionId":""}}`, `{"payload":{"sessionId":"cut`} {
		if request, ok := ParseTurnRequest("/api/session.prompt", []byte(body)); ok {
			t.Errorf("%q names the session %q", body, request.SessionID)
		}
	}
}
