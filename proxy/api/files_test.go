package api_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"dsh-rollback/proxy/dsh/dshtest"
)

func TestWithdrawRestoresWhatShellsAndSubagentsDid(t *testing.T) {
	s := newStack(t)
	s.write("keep", "0")
	s.write("gone", "0")
	s.write("说明 -.md", "0")
	const prompt = "run: echo 1 > keep; rm gone\nsubagent: mv '说明 -.md' moved"
	s.turns(prompt)
	s.wantFiles("keep=1 moved=0")
	s.equal("changed", s.timeline().Get("turns.0.changed"), 4)
	changes := s.ok(s.rpc("changes", s.here(object{"turn": 1})))
	s.equal("actions", changes.Get("files.#.action").Array(), []string{"delete", "modify", "create", "delete"})

	s.equal("draft", s.follow(s.rpc("withdraw", s.here(object{"turn": 1}))).Get("draft"), prompt)
	s.wantFiles("gone=0 keep=0 说明 -.md=0")
}

func TestPreviewShowsLinesAndChangesNothing(t *testing.T) {
	s := newStack(t)
	s.write("a", "x\ny\n")
	s.turns(`run: printf 'x\nz\nw\n' > a; printf '\0\1' > b`)
	before := s.files()
	preview := s.ok(s.rpc("preview", s.here(object{"turn": 1})))
	s.equal("files", preview.Get("files"), `[{"path":"a","action":"restore","origin":"turn","selected":true,"added":1,"removed":2},`+
		`{"path":"b","action":"delete","origin":"turn","selected":true,"summary":"binary"}]`)
	planID := preview.Get("planId").Str
	s.equal("diff", s.rpc("diff", object{"planId": planID, "path": "a"}).Get("hunks.0.lines"), `[" x","-z","-w","+y"]`)
	s.equal("the turn's diff", s.rpc("diff", s.here(object{"turn": 1, "path": "a"})).Get("added"), 2)
	s.equal("stats", s.rpc("stats", object{"planId": planID, "paths": []string{"a"}}).Get("files.0.removed"), 2)
	s.refused(s.rpc("diff", object{"planId": planID, "path": "../a"}), "invalid-args")
	s.wantFiles(before)
	s.equal("sidebar", s.visible(), []string{s.session})
}

func TestHandEdits(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a; echo 1 > t")
	s.write("a", "2")
	s.write("in.csv", "mine")
	s.refused(s.rpc("withdraw", s.here(object{"turn": 1})), "needs-confirmation")

	preview := s.rpc("preview", s.here(object{"turn": 1}))
	s.wantPlan(preview, "a:delete:both in.csv:delete:outside t:delete:turn")
	s.write("a", "3")
	s.refused(s.rpc("withdraw", s.here(object{"turn": 1, "planId": preview.Get("planId").Str})), "plan-stale")
	s.wantFiles("a=3 in.csv=mine t=1")
	s.equal("sidebar", s.visible(), []string{s.session})

	planID := s.rpc("preview", s.here(object{"turn": 1})).Get("planId").Str
	reply := s.follow(s.rpc("withdraw", s.here(object{"turn": 1, "planId": planID})))
	s.wantFiles("in.csv=mine")
	s.follow(s.rpc("undo", object{"undoId": reply.Get("undoId").Str}))
	s.wantFiles("a=3 in.csv=mine t=1")
}

func TestScopesAndTicks(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a; echo 1 > b", "run: echo 2 > a; echo 2 > b")
	source := s.session
	filesOnly := s.follow(s.rpc("withdraw", s.here(object{"turn": 2, "scope": "files", "paths": []string{"a"}})))
	s.equal("session", s.session, source)
	s.wantFiles("a=1 b=2")
	// Our own restore is no hand edit.
	s.wantPlan(s.rpc("preview", s.here(object{"turn": 1})), "a:delete:turn b:delete:turn")
	s.follow(s.rpc("undo", object{"undoId": filesOnly.Get("undoId").Str}))
	s.wantFiles("a=2 b=2")

	s.follow(s.rpc("withdraw", s.here(object{"turn": 2, "scope": "conversation", "keepSource": false})))
	s.wantFiles("a=2 b=2")
	s.equal("sidebar", s.visible(), []string{s.session})
	// Nor is what a dropped turn left behind.
	s.follow(s.rpc("withdraw", s.here(object{"turn": 1})))
	s.wantFiles("")
}

func TestTwoSessionsInOneFolder(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo A > a")
	other := s.newSession()
	const prompt = "run: echo B > b\nhold: two-sessions"
	s.send(dshtest.PromptArgs(other, prompt))
	s.must(s.dsh.Model.WaitAsked(prompt))
	s.refused(s.rpc("withdraw", s.here(object{"turn": 1})), "workspace-busy")

	s.turns("run: echo A > beside")
	s.dsh.Model.Release("two-sessions")
	s.must(s.dsh.WaitIdle(other))
	preview := s.rpc("preview", s.here(object{"turn": 1}))
	s.equal("origin of a", preview.Get(`files.#(path=="a").origin`), "turn")
	s.equal("origin of a change made while the other ran", preview.Get(`files.#(path=="beside").origin`), "both")
	s.follow(s.rpc("withdraw", s.here(object{"turn": 1, "planId": preview.Get("planId").Str, "paths": []string{"a", "beside"}})))
	s.wantFiles("b=B")
}

func TestTurnsThatDoNotPassThroughTheProxy(t *testing.T) {
	s := newStack(t)
	s.turns("one") // by now the proxy follows DSH's events
	const direct, queued = "think: 1000\nrun: echo 1 > a\nhold: direct", "think: 1000\nrun: echo 2 > b"
	s.must(s.dsh.Send(s.session, direct))
	s.must(s.dsh.Model.WaitAsked(direct))
	s.send(dshtest.PromptArgs(s.session, queued))
	s.must(s.dsh.Steer(s.session, "steering"))
	s.dsh.Model.Release("direct")
	s.idle()

	timeline := s.timeline()
	s.equal("checkpoints", timeline.Get("turns.#.checkpoint").Array(), []string{"exact", "exact", "exact"})
	s.equal("steering", timeline.Get("turns.1.prompts.#.steer").Array(), []bool{false, true})
	s.equal("from turn 3", s.rpc("timeline", s.here(object{"fromTurn": 3})).Get("turns.#.turn").Array(), []int{3})
	s.follow(s.rpc("withdraw", s.here(object{"turn": 3})))
	s.wantFiles("a=1")
	s.turns("next")
	s.wantModelSaw("one", direct, "steering", "next")
}

// DSH 0.1.5 runs the prompt after the cut again in the branch, under its old message id.
func TestATurnThatABranchReplaysHasItsOwnCheckpoint(t *testing.T) {
	s := newStack(t)
	s.turns("one", "run: echo x >> log")
	branch, err := s.dsh.Call("session.fork", s.rollbackTo(1, object{}))
	s.must(err)
	s.session = branch.Get("sessionId").Str
	s.turns("run: echo y >> log")
	s.follow(s.rpc("withdraw", s.confirmed(s.here(object{"turn": 2}))))
	s.wantFiles("log=x")
}

func TestAMovedFolderLeavesTheConversationToRewind(t *testing.T) {
	s := newStack(t)
	s.turns("one", "run: echo 1 > a")
	s.must(os.Rename(s.dir, s.dir+"-moved"))
	s.refused(s.rpc("preview", s.here(object{"turn": 2})), "no-checkpoint")
	s.ok(s.rpc("preview", s.here(object{"turn": 2, "scope": "conversation"})))
}

func TestDSHsOwnBranchInheritsCheckpoints(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a")
	branch, err := s.dsh.Call("session.fork", s.here(object{}))
	s.must(err)
	s.session = branch.Get("sessionId").Str
	s.follow(s.rpc("withdraw", s.here(object{"turn": 1})))
	s.wantFiles("")
}

func TestTurnsWhileTheProxyWasDown(t *testing.T) {
	s := newStack(t)
	s.turns("run: echo 1 > a")
	s.kill()
	s.must(s.dsh.Turn(s.session, "run: echo 2 > b"))
	const interrupted = "run: echo 3 > c\nhold: proxy-down\nrun: echo 3 > d"
	s.must(s.dsh.Send(s.session, interrupted))
	s.eventually("the first tool call", func() bool { return s.dsh.Model.LastRequest(s.session).Step == 1 && s.files() == "a=1 b=2 c=3" })
	s.start()
	s.eventually("a late checkpoint", func() bool { return s.timeline().Get("turns.2.checkpoint").Str == "late" })
	s.dsh.Model.Release("proxy-down")
	s.idle()

	s.equal("checkpoints", s.timeline().Get("turns.#.checkpoint").Array(), []string{"exact", "missing", "late"})
	s.refused(s.rpc("withdraw", s.here(object{"turn": 3})), "needs-confirmation")
	s.refused(s.rpc("withdraw", s.here(object{"turn": 2})), "no-checkpoint")
	s.wantPlan(s.rpc("preview", s.here(object{"turn": 1})), "a:delete:turn b:delete:both c:delete:both d:delete:turn")
	s.follow(s.rpc("withdraw", s.here(object{"turn": 2, "scope": "conversation"})))
	s.wantFiles("a=1 b=2 c=3 d=3")
}

func (s *stack) damagePacks() {
	s.t.Helper()
	damaged := 0
	s.must(filepath.WalkDir(s.stateDir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Base(filepath.Dir(path)) != "packs" {
			return err
		}
		damaged++
		return os.WriteFile(path, []byte("damaged"), 0o600)
	}))
	if damaged == 0 {
		s.t.Fatal("found no pack to damage")
	}
}

func TestDamagedStoreRefusesAndTouchesNothing(t *testing.T) {
	s := newStack(t)
	s.write("a", "0")
	s.turns("run: echo 1 > a")
	s.kill()
	s.damagePacks()
	s.start()
	s.refused(s.rpc("withdraw", s.here(object{"turn": 1})), "no-checkpoint")
	s.wantFiles("a=1")
	s.equal("sidebar", s.visible(), []string{s.session})

	s.turns("run: echo 2 > a")
	s.follow(s.rpc("withdraw", s.here(object{"turn": 2})))
	s.wantFiles("a=1")
}

func TestChattingGoesOnWhenCheckpointsCannot(t *testing.T) {
	s := newStack(t)
	s.must(os.RemoveAll(filepath.Join(s.stateDir, "workspaces")))
	s.must(os.WriteFile(filepath.Join(s.stateDir, "workspaces"), nil, 0o600))
	s.turns("run: echo 1 > a", "two")
	timeline := s.timeline()
	s.equal("checkpoints", timeline.Get("turns.#.checkpoint").Array(), []string{"missing", "missing"})
	s.equal("warning", timeline.Get("warning.code"), "checkpoint-failed")
	s.follow(s.plugin(s.rollbackTo(1, object{})))
	s.wantFiles("a=1")
}

func TestTurnsBecomeCommitsUntilThatIsSwitchedOff(t *testing.T) {
	s := newStack(t)
	git := func(args ...string) string {
		t.Helper()
		output, err := exec.Command("git", append([]string{"-C", s.dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	subjects := func() string { return git("for-each-ref", "--format=%(subject)", "refs/dsh-rollback/") }
	subjectOf := func(turn int) string {
		return "rollback checkpoint " + s.timeline().Get("turns").Array()[turn-1].Get("endSeq").Raw
	}
	git("init", "-q")
	git("commit", "-q", "--allow-empty", "-m", "start")
	s.turns("run: echo 1 > a")
	s.eventually("the first commit", func() bool { return subjects() == subjectOf(1) })

	s.ok(s.rpc("config.update", s.here(object{"patch": object{"gitAutoCommit": false}})))
	s.turns("run: echo 2 > a")
	s.must(s.proxy.Process.Signal(os.Interrupt)) // it publishes what is queued before it ends
	s.must(s.proxy.Wait())
	s.start()
	s.equal("commits", subjects(), subjectOf(1))

	git("add", "a")
	git("commit", "-q", "-m", "mine")
	head := git("rev-parse", "HEAD")
	s.equal("headMoved", s.rpc("preview", s.here(object{"turn": 2})).Get("headMoved"), true)
	s.follow(s.rpc("withdraw", s.here(object{"turn": 2})))
	s.equal("HEAD", git("rev-parse", "HEAD"), head)
	s.equal("status", git("status", "--porcelain", "a"), "M a")
}
