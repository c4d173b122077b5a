package gitrefs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

// scene is a workspace, driven by shell scripts, and read with the real git.
type scene struct {
	*testing.T
	top       string // the scripts' folder for set-up, above the workspace
	store     *checkpoint.Store
	workspace *checkpoint.Workspace
	turns     int
}

// newScene runs setup in an empty folder, and takes dir below it for the workspace.
func newScene(t *testing.T, dir, setup string) *scene {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	s := &scene{T: t, top: t.TempDir()}
	s.shell(s.top, setup)
	var err error
	s.store, err = checkpoint.Open(t.TempDir(), checkpoint.Options{})
	s.check(err)
	t.Cleanup(func() { s.check(s.store.Close()) })
	s.workspace, err = s.store.Workspace(filepath.Join(s.top, dir))
	s.check(err)
	return s
}

func (s *scene) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// The scripts' git has a user. The one under test has none.
const prelude = `git() { command git -c user.name=Test -c user.email=test@example.com -c init.defaultBranch=main -c core.quotePath=false -c protocol.file.allow=always "$@"; }
commit() { git add -A && git commit -qm "${1:-start}"; }
`

func (s *scene) shell(dir, script string) string {
	s.Helper()
	cmd := exec.CommandContext(s.Context(), "sh", "-ec", prelude+script)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "TOP="+s.top)
	output, err := cmd.Output()
	if err != nil {
		s.Fatalf("%s: %v\n%s%s", script, err, output, &stderr)
	}
	return string(output)
}

func (s *scene) sh(script string) string {
	s.Helper()
	return s.shell(s.workspace.Dir(), script)
}

// expect compares a script's output, word by word.
func (s *scene) expect(script, want string) {
	s.Helper()
	if got := strings.Join(strings.Fields(s.sh(script)), " "); got != want {
		s.Errorf("%s\n got: %s\nwant: %s", script, got, want)
	}
}

func (s *scene) capture() checkpoint.ID {
	s.Helper()
	snapshot, err := s.workspace.Capture(s.Context(), nil)
	s.check(err)
	return snapshot.ID
}

// record runs a script as a turn, without publishing it.
func (s *scene) record(script string) checkpoint.Span {
	s.Helper()
	s.turns++
	span := checkpoint.Span{Key: fmt.Sprint("message-", s.turns), Kind: checkpoint.KindTurn, Turn: s.turns, Started: time.Now(), Before: s.capture()}
	s.sh(script)
	span.After, span.Ended = s.capture(), time.Now()
	s.check(s.workspace.PutSpan(span))
	return span
}

func (s *scene) publish(span checkpoint.Span) (ref string) {
	s.Helper()
	s.check(Commit(s.Context(), s.workspace, span, int64(10*span.Turn)))
	return RefName(s.workspace, span)
}

func (s *scene) turn(script string) (ref string) {
	s.Helper()
	return s.publish(s.record(script))
}

func (s *scene) expectChanges(ref, want string) {
	s.Helper()
	s.expect("git diff --no-renames --name-status "+ref+"^ "+ref, want)
}

func (s *scene) expectFiles(ref, want string) {
	s.Helper()
	s.expect("git ls-tree -r --full-tree --name-only "+ref, want)
}

func (s *scene) expectLog(ref, want string) {
	s.Helper()
	s.expect("git log --format=%s, "+ref, want)
}

// expectNoObject fails if the repository holds a file's content, reachable or not.
func (s *scene) expectNoObject(path string) {
	s.Helper()
	s.expect("git cat-file -e $(git hash-object --no-filters "+path+") || echo absent", "absent")
}
