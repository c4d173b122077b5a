package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-rollback/cmd/internal/drive"
	"dsh-rollback/proxy/dsh/dshtest"
)

// exchange sends a request with the given header names and values, and returns the reply as text.
func exchange(t *testing.T, method, address, body string, headers ...string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	resp, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	content, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	// These describe the connection, not the reply.
	for _, name := range []string{"Date", "Connection", "Keep-Alive", "Upgrade", "Content-Length"} {
		resp.Header.Del(name)
	}
	return fmt.Sprint(resp.StatusCode, " ", resp.Header, " ", string(content))
}

func TestInFrontOfDSH(t *testing.T) {
	d := dshtest.New(t, dshtest.Options{})
	isolateServe(t)
	address, _ := startServe(t, "--upstream", d.URL.String())
	workspace := t.TempDir()
	session, err := d.NewSession(workspace)
	if err == nil {
		err = drive.Page{URL: address, DSH: d}.Turn(t.Context(), session, "run: touch made")
	}
	if err != nil {
		t.Fatal(err)
	}

	t.Run("replies are DSH's own", func(t *testing.T) {
		promptPath, prompt := d.Request("session.prompt", dshtest.PromptArgs("no such session", strings.Repeat("长", 100_000)))
		for _, c := range []struct {
			method, path, body string
			headers            []string
		}{
			{method: "HEAD", path: "/"},
			{method: "POST", path: "/"},
			{method: "GET", path: "/favicon.svg", headers: []string{"Range", "bytes=0-9", "If-None-Match", "*"}},
			{method: "GET", path: "/plugins/@deepseek-ai/dsh-client-runtime/client.js?rev=1"},
			{method: "HEAD", path: "/plugins/@deepseek-ai/dsh-client-runtime/client.js"},
			{method: "GET", path: "/plugins/none/client.js"},
			{method: "GET", path: "/..%2F..%2Fpackage.json"},
			{method: "GET", path: "/api/events.mux"},
			{method: "OPTIONS", path: "/api/session.list"},
			{method: "POST", path: "/api/session.list"},
			{method: "POST", path: "/api/none", body: "{}", headers: []string{"Expect", "100-continue"}},
			{method: "POST", path: promptPath, body: "{"},
			{method: "POST", path: promptPath, body: string(prompt)},
		} {
			direct := exchange(t, c.method, d.Origin()+c.path, c.body, c.headers...)
			if relayed := exchange(t, c.method, address+c.path, c.body, c.headers...); relayed != direct {
				t.Errorf("%s %s:\n got %.300s\nwant %.300s", c.method, c.path, relayed, direct)
			}
		}
	})

	t.Run("only its own page may rewind or prompt", func(t *testing.T) {
		withdraw := fmt.Sprintf(`{"method":"withdraw","params":{"sessionId":%q,"turn":1}}`, session)
		promptPath, prompt := d.Request("session.prompt", dshtest.PromptArgs(session, "run: rm made"))
		for path, body := range map[string]string{
			"/rollback/rpc":              withdraw,
			"/rollback/events":           "",
			"/api/conversation-rollback": fmt.Sprintf(`{"operation":"edit","sessionId":%q,"turn":1,"text":"x","files":true}`, session),
			promptPath:                   string(prompt),
		} {
			for name, value := range map[string]string{"Origin": "http://site.example", "Host": "site.example", "Sec-Fetch-Site": "cross-site"} {
				if got := exchange(t, "POST", address+path, body, name, value); !strings.HasPrefix(got, "403 ") {
					t.Errorf("%s with %s: %s", path, name, got)
				}
			}
		}
		made := filepath.Join(workspace, "made")
		if _, err := os.Stat(made); err != nil {
			t.Fatal(err)
		}
		got := exchange(t, "POST", address+"/rollback/rpc", withdraw, "Origin", address)
		if _, err := os.Stat(made); err == nil {
			t.Errorf("the page's own withdraw left the file: %s", got)
		}
	})
}
