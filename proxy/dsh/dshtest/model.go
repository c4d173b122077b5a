package dshtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh/internal/wire"
)

// injected matches the user-role messages that DSH adds itself. A model gets no other sign of them.
var injected = regexp.MustCompile(`^(Current runtime context|<system-reminder>|<goal_round>|` +
	`The approval policy changed|The user switched this session|You are repeating|Repeated tool call|Background subagent|background job )`)

// Model is a scripted, OpenAI-style streaming model. It acts on each line of the latest prompt in turn:
//
//	run: <shell>       one bash tool call
//	job: <shell>       the same as a background job, which outlives the turn (not in the stand-in)
//	subagent: <shell>  a subagent makes that call
//	think: <ms>        a delay
//	pace: <ms>         a delay after each word of the answer
//	hold: <name>       waits for Release
//
// and then answers "Done: <prompt>". Beside the model it serves GET /requests and POST /release/<name>.
type Model struct {
	URL string

	server *httptest.Server
	script Script

	mu       sync.Mutex
	requests []Request
	gates    map[string]gate
}

// Request is what an agent sent to the model.
type Request struct {
	SessionID string   `json:"sessionId"`
	Model     string   `json:"model"`
	Prompts   []string `json:"prompts"` // the human messages, oldest first
	Images    []int    `json:"images"`  // how many images each of them has
	Step      int      `json:"step"`    // tool calls answered since the latest of them
}

// Prompt returns the latest human message.
func (r Request) Prompt() string {
	if len(r.Prompts) == 0 {
		return ""
	}
	return r.Prompts[len(r.Prompts)-1]
}

// StartModel serves a model on a loopback port. The script may be nil.
func StartModel(script Script) *Model {
	m := &Model{script: script, requests: []Request{}, gates: map[string]gate{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", m.complete)
	mux.HandleFunc("GET /requests", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(m.Requests())
	})
	mux.HandleFunc("POST /release/{name}", func(_ http.ResponseWriter, r *http.Request) { m.Release(r.PathValue("name")) })
	m.server = httptest.NewServer(mux)
	m.URL = m.server.URL
	return m
}

// Close stops the model, even while it holds a request.
func (m *Model) Close() {
	m.server.CloseClientConnections()
	m.server.Close()
}

// Requests returns every request from an agent so far. Requests for a title are left out.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// LastRequest returns the latest request of a session, or the zero Request.
func (m *Model) LastRequest(sessionID string) Request {
	for _, request := range slices.Backward(m.Requests()) {
		if request.SessionID == sessionID {
			return request
		}
	}
	return Request{}
}

func (m *Model) complete(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	body := gjson.ParseBytes(data)
	request := readRequest(r.Header.Get("X-Deepseek-Harness-Session-Id"), body)
	if !body.Get("tools").Exists() {
		stream(r.Context(), w, Reply{Text: titleFor(request.Prompt())})
		return
	}
	stream(r.Context(), w, m.answer(r.Context(), request))
}

func (m *Model) answer(ctx context.Context, request Request) Reply {
	m.mu.Lock()
	m.requests = append(m.requests, request)
	m.mu.Unlock()
	if m.script != nil {
		if reply, ok := m.script(request); ok {
			return reply
		}
	}
	return m.follow(ctx, request)
}

func readRequest(sessionID string, body gjson.Result) Request {
	request := Request{SessionID: sessionID, Model: wire.Text(body, "model")}
	for _, message := range body.Get("messages").Array() {
		switch message.Get("role").Str {
		case "tool":
			request.Step++
		case "user":
			content := message.Get("content")
			text := content.Str + strings.Join(wire.Strings(content.Get(`#(type=="text")#.text`)), "")
			if !injected.MatchString(text) {
				request.Prompts = append(request.Prompts, strings.Clone(text))
				request.Images = append(request.Images, len(content.Get(`#(type=="image_url")#`).Array()))
				request.Step = 0
			}
		}
	}
	return request
}

// titleFor names a session after the first line of its first prompt, which DSH quotes as JSON.
func titleFor(question string) string {
	_, quoted, _ := strings.Cut(question, "\n")
	title, _, _ := strings.Cut(gjson.Get(quoted, "0.text").Str, "\n")
	return cmp.Or(title, "Untitled")
}

// stream sends a reply word by word. DSH logs each chunk, so their number decides the size of a session.
func stream(ctx context.Context, w http.ResponseWriter, reply Reply) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(delta wire.Object, reason any) {
		chunk, _ := json.Marshal(wire.Object{"choices": []wire.Object{{"index": 0, "delta": delta, "finish_reason": reason}}})
		fmt.Fprintf(w, "data: %s\n\n", chunk)
	}
	for word := range strings.SplitAfterSeq(reply.Text, " ") {
		send(wire.Object{"content": word}, nil)
		if reply.Pace > 0 {
			_ = http.NewResponseController(w).Flush()
			await(ctx, time.After(reply.Pace))
		}
	}
	if reply.Tool == "" {
		send(wire.Object{}, "stop")
	} else {
		arguments, _ := json.Marshal(reply.Args)
		function := wire.Object{"name": reply.Tool, "arguments": string(arguments)}
		send(wire.Object{"tool_calls": []wire.Object{{"index": 0, "id": uuid.NewString(), "type": "function", "function": function}}}, "tool_calls")
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}
