package connect_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/connect"
	"dsh-rollback/proxy/dsh/dshtest"
)

// scene is a DSH, a host for it, and a fresh session in a fresh folder.
type scene struct {
	testing.TB
	dsh     *dshtest.DSH
	host    *connect.Host
	ctx     context.Context
	dir     string
	session string
}

func newScene(t testing.TB, d *dshtest.DSH) *scene {
	s := &scene{TB: t, dsh: d, host: connect.New(d.URL, slog.New(slog.DiscardHandler)), ctx: t.Context()}
	s.dir = must(filepath.EvalSymlinks(t.TempDir()))
	s.session = must(d.NewSession(s.dir))
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *scene) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) equal(what string, got, want any) {
	s.Helper()
	if !reflect.DeepEqual(got, want) {
		s.Fatalf("%s = %+v, want %+v", what, got, want)
	}
}

func (s *scene) fails(what string, err, want error) {
	s.Helper()
	if !errors.Is(err, want) {
		s.Fatalf("%s: got %v, want %v", what, err, want)
	}
}

func (s *scene) eventually(what string, done func() bool) {
	s.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("still waiting for %s", what)
		}
	}
}

func (s *scene) turns(prompts ...string) {
	s.Helper()
	for _, prompt := range prompts {
		s.ok(s.dsh.Turn(s.session, prompt))
	}
}

// startTool has the model run a command by the given directive, which goes on until finish is called.
func (s *scene) startTool(directive string) (finish func()) {
	s.ok(s.dsh.Send(s.session, directive+": touch busy; while test -e busy; do sleep 0.05; done"))
	s.eventually("the command", func() bool { return len(must(os.ReadDir(s.dir))) > 0 })
	return func() { s.ok(os.Remove(filepath.Join(s.dir, "busy"))) }
}

func (s *scene) events(sessionID string) []dsh.Event {
	return must(s.host.History(s.ctx, sessionID, -1)).Events
}

// find returns the first row of DSH's own session list that matches.
func (s *scene) find(matches func(dsh.Session) bool) dsh.Session {
	sessions := must(s.host.Sessions(s.ctx))
	return sessions[slices.IndexFunc(sessions, matches)]
}

func (s *scene) listed(sessionID string) dsh.Session {
	return s.find(func(session dsh.Session) bool { return session.ID == sessionID })
}

func (s *scene) childOf(parentID string) dsh.Session {
	return s.find(func(session dsh.Session) bool { return session.ParentID == parentID })
}

// forkFirstTurn forks the session at the end of its first turn, and clears what the child inherited in its queue.
func (s *scene) forkFirstTurn() string {
	s.Helper()
	events := s.events(s.session)
	end := events[slices.IndexFunc(events, func(e dsh.Event) bool { return e.Kind == dsh.TurnEnd && e.Turn == 1 })]
	child := must(s.host.Fork(s.ctx, s.session, end.Seq))
	s.ok(s.host.ClearQueue(s.ctx, child))
	return child
}

// modelSees sends a prompt through the host and returns what the model was asked.
func (s *scene) modelSees(sessionID string, prompt dsh.Prompt) dshtest.Request {
	s.Helper()
	s.ok(s.host.Prompt(s.ctx, sessionID, prompt))
	s.ok(s.dsh.WaitIdle(sessionID))
	return s.dsh.Model.LastRequest(sessionID)
}

func (s *scene) selectModel(sessionID, model string) {
	must(s.dsh.Call("session.selectModel", map[string]any{"sessionId": sessionID, "provider": dshtest.Provider, "model": model}))
	s.eventually("DSH to save it as the default", func() bool { return s.defaultModel().(map[string]any)["model"] == model })
}

func (s *scene) defaultModel() any {
	return must(s.dsh.Call("settings.describe", map[string]any{})).Get(`namespaces.#(ns=="agent-default-model").value`).Value()
}

// outline writes events as "( prompt answer tool )", leaving out the context that DSH adds.
func outline(events []dsh.Event) string {
	words := map[dsh.EventKind]string{dsh.TurnStart: "(", dsh.TurnEnd: ")", dsh.Answer: "answer", dsh.ToolCall: "tool"}
	var out []string
	for _, event := range events {
		if words[event.Kind] != "" || event.Message.Human {
			out = append(out, words[event.Kind]+event.Message.Text)
		}
	}
	return strings.Join(out, " ")
}

type watcher struct {
	mu        sync.Mutex
	connected chan struct{}
	ended     chan error
	events    map[string][]dsh.Event
}

func (w *watcher) Connected() { close(w.connected) }

func (w *watcher) Event(sessionID string, event dsh.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.events[sessionID] = append(w.events[sessionID], event)
}

func (w *watcher) seen(sessionID string) []dsh.Event {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.events[sessionID])
}

func (s *scene) startWatching() *watcher {
	w := &watcher{connected: make(chan struct{}), ended: make(chan error, 1), events: map[string][]dsh.Event{}}
	go func() { w.ended <- s.host.Watch(s.ctx, w) }()
	return w
}

func (s *scene) watch() *watcher {
	s.Helper()
	w := s.startWatching()
	select {
	case <-w.connected:
	case err := <-w.ended:
		s.Fatal(err)
	}
	return w
}

func (s *scene) sees(w *watcher, sessionID, want string) {
	s.Helper()
	s.eventually("the end of the turn", func() bool { return strings.Count(outline(w.seen(sessionID)), ")") >= strings.Count(want, ")") })
	s.equal("watched events", outline(w.seen(sessionID)), want)
}
