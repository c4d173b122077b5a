package drive

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh/dshtest"
)

// Page sends what a signed-in browser would.
type Page struct {
	URL string // of the proxy, or of DSH itself
	DSH *dshtest.DSH
}

// Get returns the document at path.
func (p Page) Get(ctx context.Context, path string) ([]byte, error) {
	return p.send(ctx, http.MethodGet, path, nil)
}

// Turn sends a prompt and waits for its turn to end.
func (p Page) Turn(ctx context.Context, sessionID, text string) error {
	if err := p.Send(ctx, sessionID, text); err != nil {
		return err
	}
	return p.DSH.WaitIdle(sessionID)
}

// Send returns when DSH has accepted a prompt.
func (p Page) Send(ctx context.Context, sessionID, text string) error {
	path, body := p.DSH.Request("session.prompt", dshtest.PromptArgs(sessionID, text))
	_, err := p.post(ctx, path, body, "result.ok")
	return err
}

// RPC calls a method of /rollback/rpc. A refusal is an error.
func (p Page) RPC(ctx context.Context, method string, params map[string]any) (gjson.Result, error) {
	return p.call(ctx, "/rollback/rpc", map[string]any{"method": method, "params": params})
}

// Plugin calls /api/conversation-rollback. A refusal is an error.
func (p Page) Plugin(ctx context.Context, request map[string]any) (gjson.Result, error) {
	return p.call(ctx, "/api/conversation-rollback", request)
}

func (p Page) call(ctx context.Context, path string, request map[string]any) (gjson.Result, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return gjson.Result{}, err
	}
	return p.post(ctx, path, body, "ok")
}

func (p Page) post(ctx context.Context, path string, body []byte, okField string) (gjson.Result, error) {
	reply, err := p.send(ctx, http.MethodPost, path, body)
	if err == nil && !gjson.GetBytes(reply, okField).Bool() {
		err = fmt.Errorf("%s: %s", path, reply)
	}
	return gjson.ParseBytes(reply), err
}

func (p Page) send(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	origin, _, _ := strings.Cut(p.URL, "/?")
	request, err := http.NewRequestWithContext(ctx, method, origin+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Cookie", p.DSH.Cookie())
	resp, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %s: %s", method, path, resp.Status)
	}
	return io.ReadAll(resp.Body)
}
