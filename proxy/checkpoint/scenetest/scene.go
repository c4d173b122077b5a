// Package scenetest gives tests a workspace whose turns are shell scripts.
package scenetest

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

// The scripts' git has a user. The one under test has none.
const prelude = `git() { command git -c user.name=Test -c user.email=test@example.com -c init.defaultBranch=main -c core.quotePath=false -c protocol.file.allow=always "$@"; }
commit() { git add -A && git commit -qm "${1:-start}"; }
`

// Scene is a store and one of its workspaces. Its methods fail the test.
type Scene struct {
	*testing.T
	Store     *checkpoint.Store
	Workspace *checkpoint.Workspace
	// Top is the first workspace. Scripts know it as $TOP.
	Top string
	// Age dates the next turns back.
	Age   time.Duration
	turns int
}

// New runs setup in an empty workspace, out of reach of the developer's git configuration.
func New(t *testing.T, stateDir, setup string) *Scene {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	store, err := checkpoint.Open(stateDir, checkpoint.Options{})
	s := &Scene{T: t, Store: store}
	s.Check(err)
	t.Cleanup(func() { s.Check(store.Close()) })
	s.Use(t.TempDir())
	s.Top = s.Workspace.Dir()
	s.Sh(setup)
	return s
}

// Use makes a folder the workspace.
func (s *Scene) Use(dir string) {
	s.Helper()
	var err error
	s.Workspace, err = s.Store.Workspace(dir)
	s.Check(err)
}

// Check ends the test if there is an error.
func (s *Scene) Check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// Sh runs a script in the workspace, and returns the words of its output.
func (s *Scene) Sh(script string) string {
	s.Helper()
	cmd := exec.CommandContext(s.Context(), "sh", "-ec", prelude+script)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr, cmd.Env = s.Workspace.Dir(), &stderr, append(os.Environ(), "TOP="+s.Top)
	output, err := cmd.Output()
	if err != nil {
		s.Fatalf("%s: %v\n%s%s", script, err, output, &stderr)
	}
	return strings.Join(strings.Fields(string(output)), " ")
}

// Expect compares the words of a script's output.
func (s *Scene) Expect(script, want string) {
	s.Helper()
	if got := s.Sh(script); got != want {
		s.Errorf("%s\n got: %s\nwant: %s", script, got, want)
	}
}

// OpenTurn records a turn that is still running.
func (s *Scene) OpenTurn(prompt string) checkpoint.Span {
	s.Helper()
	s.turns++
	span := checkpoint.Span{
		Key: fmt.Sprint("message-", s.turns), Kind: checkpoint.KindTurn, Session: "session-0123456789", Turn: s.turns,
		Label: prompt, Started: time.Now().Add(-s.Age), Before: s.capture(),
	}
	s.Check(s.Workspace.PutSpan(span))
	return span
}

// Record runs a script as a whole turn.
func (s *Scene) Record(prompt, script string) checkpoint.Span {
	s.Helper()
	span := s.OpenTurn(prompt)
	s.Sh(script)
	span.After, span.Ended = s.capture(), time.Now().Add(-s.Age)
	s.Check(s.Workspace.PutSpan(span))
	return span
}

func (s *Scene) capture() checkpoint.ID {
	s.Helper()
	snapshot, err := s.Workspace.Capture(s.Context(), nil)
	s.Check(err)
	return snapshot.ID
}
