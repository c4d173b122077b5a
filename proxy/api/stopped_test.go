package api_test

import (
	"testing"
	"time"

	"dsh-rollback/proxy/dsh/dshtest"
)

// stop starts a turn and stops it while it waits for the model, after so many tool calls.
func (s *stack) stop(prompt string, calls int) {
	s.t.Helper()
	s.send(dshtest.PromptArgs(s.session, prompt))
	s.eventually("the model to be asked", func() bool {
		request := s.dsh.Model.LastRequest(s.session)
		return request.Prompt() == prompt && request.Step == calls
	})
	_, err := s.dsh.Call("session.cancel", s.here(object{}))
	s.must(err)
	s.idle()
}

// leftUnclosed reports whether this DSH logged no end for a turn, as 0.1.0 does.
func (s *stack) leftUnclosed(turn int) bool {
	return !s.timeline().Get("turns").Array()[turn-1].Get("endSeq").Exists()
}

func TestStopThenEdit(t *testing.T) {
	s := newStack(t)
	s.turns("one")
	s.stop("hold: typo", 0)
	unclosed := s.leftUnclosed(2)
	s.equal("blocked", s.timeline().Get("blocked").Exists(), false)
	undoID := s.follow(s.plugin(s.edit(2, "better"))).Get("undoId").Str
	s.idle()
	s.wantModelSaw("one", "better")
	s.equal("sidebar", s.visible(), []string{s.session})

	if undo := s.follow(s.rpc("undo", object{"undoId": undoID})); unclosed {
		s.equal("draft", undo.Get("draft"), "hold: typo")
	} else {
		s.wantPrompts("one", "hold: typo")
	}
}

func TestStopThenSendThenEdit(t *testing.T) {
	s := newStack(t)
	s.turns("one")
	s.stop("hold: false start", 0)
	want := []string{"one", "hold: false start", "better"}
	if s.leftUnclosed(2) {
		want = []string{"one", "better"}
	}
	s.turns("three")
	undoID := s.follow(s.plugin(s.edit(3, "better"))).Get("undoId").Str
	s.idle()
	s.wantModelSaw(want...)
	s.follow(s.rpc("undo", object{"undoId": undoID}))
	s.wantPrompts("one", "hold: false start", "three")
}

func TestAStoppedTurnsWorkIsNotLost(t *testing.T) {
	s := newStack(t)
	const prompt = "run: echo 1 > a\nhold: at work"
	s.stop(prompt, 1)
	s.equal("checkpoint", s.timeline().Get("turns.0.checkpoint"), "exact")
	undoID := s.follow(s.rpc("withdraw", s.here(object{"turn": 1, "keepSource": false}))).Get("undoId").Str
	s.wantFiles("")
	s.follow(s.rpc("undo", object{"undoId": undoID}))
	s.wantPrompts(prompt)
	s.wantFiles("a=1")
}

func TestAQueuedPromptIsNeverHidden(t *testing.T) {
	s := newStackOn(t, dshtest.New(t, dshOptions))
	s.turns("one")
	s.send(dshtest.PromptArgs(s.session, "hold: queue"))
	s.must(s.dsh.Model.WaitAsked("hold: queue"))
	s.send(dshtest.PromptArgs(s.session, "waits"))
	_, err := s.dsh.Call("session.cancel", s.here(object{}))
	s.must(err)
	s.idle()
	s.refused(s.plugin(s.rollbackTo(1, object{})), "agent-busy")

	time.Sleep(time.Second) // DSH writes its log in batches, and an orderly stop would drop the queue
	s.dsh.Kill()
	s.must(s.dsh.Restart())
	for range 2 { // the first wakes the agent, which marks the log
		s.refused(s.plugin(s.rollbackTo(1, object{})), "agent-busy")
	}
}
