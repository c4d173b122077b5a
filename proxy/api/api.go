// Package api answers the proxy's own endpoints, described in docs/api.md: JSON
// in and out, and no logic.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/rewind"
	"dsh-rollback/proxy/settings"
)

// maxBody is far above the longest prompt, or the paths of the largest plan.
const maxBody = 16 << 20

// API is the endpoints and what they call.
type API struct {
	Host    dsh.Host
	Rewind  *rewind.Service
	Outline *settings.Outline
	Hub     *Hub
	// Viewed is told of each session that a tab opens.
	Viewed func(sessionID string)
	Log    *slog.Logger
}

// fields is a successful reply, less its "ok".
type fields map[string]any

// Wrap answers our endpoints, holds prompts, and passes all else to relay.
func (a *API) Wrap(relay http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case path == "/api/conversation-rollback":
			a.serveJSON(w, r, a.conversationRollback)
		case path == "/rollback/rpc":
			a.serveJSON(w, r, a.rpc)
		case path == "/rollback/events":
			a.serveEvents(w, r)
		case r.Method == http.MethodPost && dsh.StartsTurn(path):
			a.holdPrompt(w, r, relay)
		default:
			relay.ServeHTTP(w, r)
		}
	})
}

func (a *API) serveJSON(w http.ResponseWriter, r *http.Request, handle func(context.Context, []byte) (fields, error)) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "use POST", http.StatusMethodNotAllowed)
		return
	}
	ctx := dsh.WithCaller(r.Context(), r)
	var reply fields
	var body []byte
	err := a.Host.Admit(ctx)
	if err == nil {
		body, err = readBody(w, r)
	}
	if err == nil {
		reply, err = handle(ctx, body)
	}
	if reply == nil {
		reply = fields{}
	}
	if reply["ok"] = err == nil; err != nil {
		reply["code"], reply["message"] = codeOf(err), err.Error()
		if reply["code"] == internal && ctx.Err() == nil {
			a.Log.Error("request failed", "path", r.URL.Path, "error", err)
		}
	}

	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if errors.Is(err, dsh.ErrUnauthorized) {
		w.WriteHeader(http.StatusUnauthorized)
	}
	if err := json.NewEncoder(w).Encode(reply); err != nil {
		a.Log.Debug("reply not delivered", "error", err)
	}
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, invalid("the request is larger than %d MiB", maxBody>>20)
	}
	if err != nil {
		return nil, rewind.Refuse(badJSON, "the request was cut short: %v", err)
	}
	return body, nil
}

// decode reads a JSON object into params, and names the field that does not fit.
func decode(body []byte, params any) error {
	err := json.Unmarshal(body, params)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return invalid("expected a JSON object, got %s", mismatch.Value)
		}
		return invalid("%s cannot be %s", mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return rewind.Refuse(badJSON, "the request is not JSON: %v", err)
	}
	return nil
}

func invalid(format string, args ...any) error {
	return rewind.Refuse(rewind.InvalidArgs, format, args...)
}
