package recorder

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/timeline"
)

// studio is a Recorder with a session "s" and its subagent "sub", whose events the test makes.
type studio struct {
	*Recorder
	t   *testing.T
	dir string

	logMu     sync.Mutex
	logs      map[string][]dsh.Event
	capturing chan bool
}

func newStudio(t *testing.T, holdLimit time.Duration) *studio {
	t.Helper()
	s := &studio{t: t, dir: t.TempDir(), logs: map[string][]dsh.Event{}, capturing: make(chan bool, 100)}
	store, err := checkpoint.Open(t.TempDir(), checkpoint.Options{})
	s.must(err)
	s.Recorder = New(Options{
		Store: store, Reader: timeline.NewReader(s), Audience: s, Log: slog.New(slog.DiscardHandler), HoldLimit: holdLimit,
	})
	t.Cleanup(func() {
		s.Close()
		s.must(store.Close())
	})
	return s
}

func (s *studio) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *studio) TimelineChanged(string)               {}
func (s *studio) Refresh()                             {}
func (s *studio) Capturing(_ string, _ int, done bool) { s.capturing <- done }

func (s *studio) Sessions(context.Context) ([]dsh.Session, error) { return nil, nil }

func (s *studio) Session(_ context.Context, id string) (dsh.Session, error) {
	if id == "sub" {
		return dsh.Session{ID: id, Dir: s.dir, ParentID: "s", Subagent: true}, nil
	}
	return dsh.Session{ID: id, Dir: s.dir}, nil
}

func (s *studio) Running(context.Context) ([]string, error) { return nil, nil }

func (s *studio) History(_ context.Context, sessionID string, after int64) (dsh.History, error) {
	s.logMu.Lock()
	defer s.logMu.Unlock()
	log := s.logs[sessionID]
	return dsh.History{Events: log[after+1:], LastSeq: int64(len(log) - 1)}, nil
}

// emit logs and reports events, each in a millisecond of its own.
func (s *studio) emit(sessionID string, kinds ...dsh.EventKind) {
	for _, kind := range kinds {
		time.Sleep(2 * time.Millisecond)
		s.logMu.Lock()
		event := dsh.Event{Kind: kind, Seq: int64(len(s.logs[sessionID])), Time: time.Now().Truncate(time.Millisecond)}
		event.Message.ID = event.Time.String()
		s.logs[sessionID] = append(s.logs[sessionID], event)
		s.logMu.Unlock()
		(&observer{Recorder: s.Recorder}).Event(sessionID, event)
	}
}

func (s *studio) write(name string) { s.must(os.WriteFile(filepath.Join(s.dir, name), nil, 0o600)) }

func (s *studio) settledSpans() []checkpoint.Span {
	s.t.Helper()
	s.must(s.Settle(s.t.Context(), "sub"))
	s.must(s.Settle(s.t.Context(), "s"))
	workspace, err := s.Store.Workspace(s.dir)
	s.must(err)
	spans, err := workspace.Spans()
	s.must(err)
	return spans
}

func TestASlowCaptureLetsThePromptGoAndIsMarkedLate(t *testing.T) {
	s := newStudio(t, 4*progressInterval)
	camera, err := s.camera(t.Context(), "s")
	s.must(err)
	camera.mu.Lock() // the capture cannot start until the turn has called a tool
	s.Hold(t.Context(), "s")
	if len(s.capturing) < 2 || <-s.capturing {
		t.Error("the page was shown no progress")
	}
	s.emit("s", dsh.TurnStart, dsh.Input, dsh.ToolCall)
	current, err := s.Reader.Timeline(t.Context(), "s")
	s.must(err)
	if got := s.Quality("s", current.Last(), checkpoint.Span{}); got != Pending {
		t.Errorf("during the capture: %s", got)
	}
	time.Sleep(2 * time.Millisecond)
	camera.mu.Unlock()

	if got := s.Quality("s", current.Last(), s.settledSpans()[0]); got != Late {
		t.Errorf("after the capture: %s", got)
	}
}

func TestACaptureForACommandThatStartedNoTurnExpires(t *testing.T) {
	s := newStudio(t, 0)
	s.Hold(t.Context(), "s")
	s.write("by hand")
	time.Sleep(heldShelfLife)
	s.emit("s", dsh.TurnStart, dsh.Input, dsh.TurnEnd)
	if spans := s.settledSpans(); len(spans) != 1 || spans[0].Changed != 0 {
		t.Errorf("the hand edit is counted as the turn's: %+v", spans)
	}
}

func TestASubagentThatOutlivesItsTurnIsRecorded(t *testing.T) {
	s := newStudio(t, 0)
	s.Hold(t.Context(), "s")
	s.emit("s", dsh.TurnStart, dsh.Input, dsh.ToolCall)
	s.emit("sub", dsh.TurnStart, dsh.Input)
	s.emit("s", dsh.TurnEnd)
	s.settledSpans()
	s.write("by the subagent")
	s.emit("sub", dsh.TurnEnd)

	spans := s.settledSpans()
	if len(spans) != 2 || spans[0].Changed != 0 || spans[1].Follows != spans[0].Key || spans[1].Changed != 1 {
		t.Errorf("got %+v", spans)
	}
}

func TestPrepareCapturesOnceAndNeverMidTurn(t *testing.T) {
	s := newStudio(t, 0)
	workspace, err := s.Store.Workspace(s.dir)
	s.must(err)
	captures := func() int {
		s.work.Wait()
		snapshots, err := workspace.Snapshots()
		s.must(err)
		return len(snapshots)
	}
	s.Prepare("s")
	s.Prepare("s")
	if got := captures(); got != 1 {
		t.Fatalf("%d captures for two calls close together", got)
	}
	s.emit("s", dsh.TurnStart, dsh.Input)
	before := captures()
	s.cameras[workspace].started = time.Time{} // as if the turn had run for long
	if s.Prepare("s"); captures() != before {
		t.Error("a capture was taken mid-turn")
	}
}
