package api_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"dsh-rollback/proxy/dsh/dshtest"
)

func TestLostRepliesMakeNoDuplicates(t *testing.T) {
	for _, lost := range []struct {
		call string
		turn int
		want []string
	}{
		{"session.fork", 2, []string{"one", "new"}},
		{"session.create", 1, []string{"new"}},
		{"session.prompt", 2, []string{"one", "new"}},
	} {
		t.Run(lost.call, func(t *testing.T) {
			s := newStack(t)
			s.turns("one", "two")
			s.tap.at(lost.call, func(forward func()) bool { forward(); return false })
			s.follow(s.plugin(s.edit(lost.turn, "new")))
			s.idle()
			s.wantPrompts(lost.want...)
			s.equal("sidebar", s.visible(), []string{s.session})
		})
	}
}

func TestAFailedStepLeavesThingsAsTheyWere(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a", "run: echo 2 > a")
	s.must(s.dsh.Slash(s.session, "/permission read-only"))
	// The forks that fail stay above the source, so a later one has to be placed.
	for _, call := range []string{"session.fork", "commands.execute", "workspace.insertSessionBefore", "session.prompt"} {
		s.tap.at(call, func(func()) bool { return false })
		request := s.edit(2, "new")
		request["files"] = true
		s.refused(s.plugin(request), "unavailable")
		s.wantFiles("a=2")
		s.equal("sidebar after a failed "+call, s.visible(), []string{s.session})
		s.equal("session", s.timeline().Get("sessionId"), s.session)
	}
}

// The proxy is killed just before and just after each call that an edit makes to DSH.
func TestKillAtEveryStep(t *testing.T) {
	for _, turn := range []int{1, 2} {
		t.Run(fmt.Sprint("turn ", turn), func(t *testing.T) {
			s := newStack(t)
			s.turns("run: echo 1 > a", "run: echo 2 > a; echo 2 > b")
			outcomes := map[bool]int{}
			for step, killed := 0, true; killed; step++ {
				var completed bool
				killed, completed = s.editKilledAt(turn, step)
				if killed {
					outcomes[completed]++
				}
			}
			if outcomes[true] == 0 || outcomes[false] == 0 {
				t.Errorf("want kills on both sides of the commit, got %v", outcomes)
			}
			t.Logf("%d kills were taken back and %d completed", outcomes[false], outcomes[true])
		})
	}
}

// editKilledAt checks that an interrupted edit is wholly before or wholly after, and leaves things as before.
func (s *stack) editKilledAt(turn, step int) (killed, completed bool) {
	s.t.Helper()
	source, process := s.session, s.proxy.Process
	var steps atomic.Int64
	var calls sync.WaitGroup
	var hit atomic.Bool
	reach := func() bool {
		if steps.Add(1) == int64(step)+1 {
			hit.Store(true)
			_ = process.Kill()
		}
		return !hit.Load()
	}
	s.tap.intercept(func(_ string, forward func()) bool {
		calls.Add(1)
		defer calls.Done()
		if reach() {
			forward()
		}
		return reach()
	})
	request := s.edit(turn, "new")
	request["files"] = true
	_, _, _ = s.tryPost("/api/conversation-rollback", encode(request))
	s.tap.intercept(nil)
	s.kill()
	calls.Wait()
	s.start()

	s.awaitRecovery()
	s.follow(s.timeline())
	s.idle()
	s.equal("sidebar", s.visible(), []string{s.session})
	if completed = s.session != source; completed {
		s.wantPrompts(append([]string{"run: echo 1 > a"}[:turn-1], "new")...)
		s.wantFiles([]string{"", "a=1"}[turn-1])
		s.follow(s.rpc("undo", s.confirmed(object{"undoId": s.timeline().Get("lastOperation.undoId").Str})))
	}
	s.wantPrompts("run: echo 1 > a", "run: echo 2 > a; echo 2 > b")
	s.wantFiles("a=2 b=2")
	return hit.Load(), completed
}

// withdrawKilledAt kills the proxy as a withdraw of turn 2 is about to make a call.
func (s *stack) withdrawKilledAt(call string) {
	process := s.proxy.Process
	s.tap.at(call, func(func()) bool { _ = process.Kill(); return false })
	_, _, _ = s.tryPost("/rollback/rpc", rpcBody("withdraw", s.here(object{"turn": 2})))
	s.kill()
	s.tap.intercept(nil)
}

// awaitRecovery relies on a rewind settling what is unfinished before it is refused.
func (s *stack) awaitRecovery() {
	s.t.Helper()
	s.equal("a withdraw of no turn", s.rpc("withdraw", s.here(object{"turn": 99})).Get("ok"), false)
}

func TestRecoveryKeepsASuccessorThatTheUserHasWorkedIn(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a", "run: echo 2 > a; echo 2 > b")
	s.must(s.dsh.Slash(s.session, "/permission read-only"))
	s.withdrawKilledAt("commands.execute")
	child := slices.DeleteFunc(s.visible(), func(id string) bool { return id == s.session })[0]
	s.must(s.dsh.Turn(child, "run: cat a > c"))
	s.start()
	s.awaitRecovery()
	s.wantFiles("a=1 c=1")
	s.equal("sessions in the sidebar", len(s.visible()), 2)
}

func TestRecoveryWithADamagedStoreHidesNoLaterSuccessor(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a", "run: echo 2 > a")
	s.withdrawKilledAt("session.fork")
	s.damagePacks()
	s.start()
	s.follow(s.plugin(s.rollbackTo(1, object{})))
	s.restart()
	s.awaitRecovery()
	s.equal("sidebar", s.visible(), []string{s.session})
}

func TestRecoverySparesWhatTheUserChangedMeanwhile(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a; echo 1 > b", "run: echo 2 > a; echo 2 > b")
	s.withdrawKilledAt("session.fork")
	s.wantFiles("a=1 b=1")
	s.write("b", "mine")

	s.start()
	s.eventually("the files to be put back", func() bool { return s.files() == "a=2 b=mine" })
	s.equal("sidebar", s.visible(), []string{s.session})
}

// startWithSlowRecovery starts the proxy, and stalls its recovery as many files to put back would.
func (s *stack) startWithSlowRecovery() {
	journal := flock.New(filepath.Join(s.stateDir, "operations", "lock"))
	s.must(journal.Lock())
	s.start()
	time.AfterFunc(2*time.Second, func() { _ = journal.Unlock() })
}

func TestAPromptWaitsForRecovery(t *testing.T) {
	for _, addressee := range []string{"the source", "another session", "an older branch"} {
		s := newStack(t)
		s.turns("run: echo 1 > a", "run: echo 2 > a")
		branch, err := s.dsh.Call("session.fork", s.here(object{"atSeq": s.timeline().Get("turns.1.endSeq").Int()}))
		s.must(err)
		s.withdrawKilledAt("session.fork")
		s.wantFiles("a=1")
		switch addressee {
		case "another session":
			s.session = s.newSession()
		case "an older branch":
			s.session = branch.Get("sessionId").Str
		}
		s.startWithSlowRecovery()
		s.turns("run: cat a > seen")
		s.awaitRecovery()
		s.wantFiles("a=2 seen=2")
		s.wantPlan(s.rpc("preview", s.here(object{"turn": s.timeline().Get("turns.#").Int()})), "seen:delete:turn")
	}
}

func TestAPromptToAnUnfinishedSuccessorIsNotHidden(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a", "run: echo 2 > a")
	s.must(s.dsh.Slash(s.session, "/permission read-only"))
	s.withdrawKilledAt("commands.execute")
	s.session = slices.DeleteFunc(s.visible(), func(id string) bool { return id == s.session })[0]
	s.startWithSlowRecovery()
	s.turns("three")
	s.awaitRecovery()
	s.wantFiles("a=1")
	s.equal("sessions in the sidebar", len(s.visible()), 2)
}

func TestDSHKilledMidTurnAndMidRewind(t *testing.T) {
	s := newStackOn(t, dshtest.New(t, dshOptions))
	s.turns("run: echo 1 > a")
	s.send(dshtest.PromptArgs(s.session, "run: echo 2 > a\nhold: never"))
	s.eventually("the tool call", func() bool { return s.files() == "a=2" && s.dsh.Model.LastRequest(s.session).Step == 1 })
	s.dsh.Kill()
	s.refused(s.rpc("withdraw", s.here(object{"turn": 1})), "unavailable")
	s.must(s.dsh.Restart())
	s.turns("run: echo 3 > b")

	s.tap.at("session.fork", func(func()) bool { s.dsh.Kill(); return false })
	s.refused(s.rpc("withdraw", s.confirmed(s.here(object{"turn": 2}))), "unavailable")
	s.wantFiles("a=2 b=3")
	s.tap.intercept(nil)
	s.must(s.dsh.Restart())
	s.follow(s.rpc("withdraw", s.confirmed(s.here(object{"turn": 2}))))
	s.wantFiles("a=1")
	s.wantPrompts("run: echo 1 > a")
}

func TestDroppedSocketsAreMended(t *testing.T) {
	s := newStack(t)
	s.turns("one")
	s.tap.dropSockets()
	s.turns("run: echo 1 > a")
	s.equal("checkpoint", s.timeline().Get("turns.1.checkpoint"), "exact")
	s.follow(s.rpc("withdraw", s.here(object{"turn": 2})))
	s.wantFiles("")
}

// duringFork runs meanwhile while a rewind is between its files and its conversation.
func (s *stack) duringFork(meanwhile func()) {
	s.tap.at("session.fork", func(forward func()) bool {
		s.tap.intercept(nil)
		meanwhile()
		forward()
		return true
	})
}

func TestOneOfTwoRewindsWins(t *testing.T) {
	s := newStack(t)
	other := s.newSession()
	s.turns("one", "run: echo 1 > a")
	var codes []string
	s.duringFork(func() {
		for _, session := range []string{s.session, other} {
			_, reply, _ := s.tryPost("/rollback/rpc", rpcBody("withdraw", object{"sessionId": session, "turn": 2}))
			codes = append(codes, reply.Get("code").Str)
		}
	})
	confirmed := s.confirmed(s.here(object{"turn": 2}))
	s.ok(s.rpc("withdraw", confirmed))
	s.equal("the losers' codes", codes, []string{"agent-busy", "workspace-busy"})
	s.refused(s.rpc("withdraw", confirmed), "plan-stale")
	s.equal("sessions in the sidebar", len(s.visible()), 3)
}

func TestAPromptDuringARewindGoesToTheSuccessor(t *testing.T) {
	s := newStack(t)
	s.turns("one", "two")
	var prompt sync.WaitGroup
	path, body := s.dsh.Request("session.prompt", dshtest.PromptArgs(s.session, "meanwhile"))
	s.duringFork(func() { prompt.Go(func() { _, _, _ = s.tryPost(path, body) }) })
	s.follow(s.plugin(s.rollbackTo(1, object{})))
	prompt.Wait()
	s.idle()
	s.wantModelSaw("one", "meanwhile")
}

func TestAPromptAtDSHsOwnURLStopsTheRewind(t *testing.T) {
	s := newStack(t)
	s.turns("one", "run: echo 1 > a")
	s.duringFork(func() {
		if err := s.dsh.Turn(s.session, "meanwhile"); err != nil {
			t.Error(err)
		}
	})
	s.refused(s.plugin(s.rollbackTo(1, object{"files": true})), "agent-busy")
	s.wantFiles("a=1")
	s.wantPrompts("one", "run: echo 1 > a", "meanwhile")
	if !slices.Equal(s.visible(), []string{s.session}) {
		t.Errorf("the sidebar shows %v", s.visible())
	}
}

// DSH writes a new session to disk a moment after it has answered.
func TestDSHKilledJustAfterARewind(t *testing.T) {
	d := dshtest.New(t, dshOptions)
	for _, turn := range []int{1, 2} {
		s := newStackOn(t, d)
		s.turns("run: echo 1 > a", "run: echo 2 > a")
		s.must(d.Restart()) // so that the source is wholly on disk
		s.tap.at("workspace.archiveSession", func(forward func()) bool { forward(); d.Kill(); return true })
		undoID := s.follow(s.rpc("withdraw", s.here(object{"turn": turn, "keepSource": false}))).Get("undoId").Str
		s.tap.intercept(nil)
		s.must(d.Restart())
		s.equal("sidebar", s.visible(), []string{s.session})
		s.follow(s.rpc("undo", object{"undoId": undoID}))
		s.wantPrompts("run: echo 1 > a", "run: echo 2 > a")
		s.wantFiles("a=2")
	}
}
