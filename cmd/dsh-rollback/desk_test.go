package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/gitrefs"
)

// desk is a user at a terminal, in a workspace whose turns are shell scripts.
// Its store stays open, as that of a running proxy does.
type desk struct {
	*testing.T
	dir, state string
	store      *checkpoint.Store
	workspace  *checkpoint.Workspace
	turns      int
	typed      string
	age        time.Duration // of the next turns
}

func newDesk(t *testing.T, setup string) *desk {
	t.Helper()
	home := t.TempDir()
	t.Setenv("DSH_HOME", home)
	t.Setenv("NO_COLOR", "")
	d := &desk{T: t, state: filepath.Join(home, "rollback")}
	var err error
	d.store, err = checkpoint.Open(d.state, checkpoint.Options{})
	d.check(err)
	t.Cleanup(func() { d.check(d.store.Close()) })
	d.enter(t.TempDir())
	d.sh(setup)
	return d
}

func (d *desk) enter(dir string) {
	d.Helper()
	var err error
	d.workspace, err = d.store.Workspace(dir)
	d.check(err)
	d.dir = d.workspace.Dir()
	d.Chdir(d.dir)
}

func (d *desk) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) sh(script string) string {
	d.Helper()
	cmd := exec.CommandContext(d.Context(), "sh", "-ec", script)
	cmd.Dir = d.dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		d.Fatalf("%s: %v\n%s", script, err, output)
	}
	return oneLine(string(output))
}

func (d *desk) expectShell(script, want string) {
	d.Helper()
	if got := d.sh(script); got != want {
		d.Errorf("%s gave %q, want %q", script, got, want)
	}
}

func (d *desk) capture() checkpoint.ID {
	d.Helper()
	snapshot, err := d.workspace.Capture(d.Context(), nil)
	d.check(err)
	return snapshot.ID
}

func (d *desk) openTurn(prompt string) checkpoint.Span {
	d.Helper()
	d.turns++
	span := checkpoint.Span{
		Key: fmt.Sprint(d.turns), Kind: checkpoint.KindTurn, Session: "session-0123456789", Turn: d.turns,
		Label: prompt, Started: time.Now().Add(-d.age), Before: d.capture(),
	}
	d.check(d.workspace.PutSpan(span))
	return span
}

// turn returns the short ids of its checkpoints.
func (d *desk) turn(prompt, script string) (before, after string) {
	d.Helper()
	span := d.openTurn(prompt)
	d.sh(script)
	span.After, span.Ended = d.capture(), span.Started
	d.check(d.workspace.PutSpan(span))
	d.check(gitrefs.Commit(d.Context(), d.workspace, span, int64(d.turns)))
	return shortID(span.Before), shortID(span.After)
}

func (d *desk) try(args ...string) (string, error) {
	var stdout strings.Builder
	cmd := newRootCommand()
	cmd.SetArgs(args)
	cmd.SetIn(strings.NewReader(d.typed))
	cmd.SetOut(&stdout)
	cmd.SetErr(io.Discard)
	err := cmd.ExecuteContext(d.Context())
	return stdout.String(), err
}

func (d *desk) run(args ...string) string {
	d.Helper()
	output, err := d.try(args...)
	if err != nil {
		d.Fatalf("%q: %v", args, err)
	}
	return output
}

func (d *desk) runJSON(result any, args ...string) {
	d.Helper()
	d.check(json.Unmarshal([]byte(d.run(append([]string{args[0], "--json"}, args[1:]...)...)), result))
}

// expect looks for phrases in order, however they are spaced.
func (d *desk) expect(output string, phrases ...string) {
	d.Helper()
	rest := oneLine(output)
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			d.Fatalf("no %q at its place in:\n%s", phrase, output)
		}
	}
}

func (d *desk) expectFailure(status int, phrase string, args ...string) (output string) {
	d.Helper()
	output, err := d.try(args...)
	if err == nil || exitStatus(err) != status || !strings.Contains(err.Error(), phrase) {
		d.Errorf("%q: got %v with status %d, want %q with status %d", args, err, exitStatus(err), phrase, status)
	}
	return output
}

func (d *desk) atTerminal(typed string) {
	original := isTerminal
	d.Cleanup(func() { isTerminal = original })
	isTerminal, d.typed = func(any) bool { return true }, typed
}

// undoOf returns the arguments of the command that a restore printed.
func (d *desk) undoOf(output string) []string {
	d.Helper()
	_, command, _ := strings.Cut(output, "To take this back: dsh-rollback ")
	words, err := exec.CommandContext(d.Context(), "sh", "-c", `printf '%s\n' `+command).Output()
	d.check(err)
	return strings.Split(strings.TrimSpace(string(words)), "\n")
}

func (d *desk) damagePacks() {
	d.Helper()
	packs, _ := filepath.Glob(filepath.Join(d.state, "workspaces", "*", "packs", "*"))
	for _, pack := range packs {
		data, err := os.ReadFile(pack)
		d.check(err)
		clear(data[:len(data)/2])
		d.check(os.WriteFile(pack, data, 0o600))
	}
}

const gitRepository = `git init -q; echo a >a; git add a; git -c user.name=Test -c user.email=test@example.com commit -qm start;`
