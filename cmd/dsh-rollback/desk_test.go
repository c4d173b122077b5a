package main

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"dsh-rollback/proxy/checkpoint/gitrefs"
	"dsh-rollback/proxy/checkpoint/scenetest"
)

// desk is a user at a terminal. Its store stays open, as that of a running proxy does.
type desk struct {
	*scenetest.Scene
	dir, state string
	typed      string
}

func newDesk(t *testing.T, setup string) *desk {
	t.Helper()
	return newDeskWithHome(t, t.TempDir(), setup)
}

func newDeskWithHome(t *testing.T, home, setup string) *desk {
	t.Helper()
	t.Setenv("DSH_HOME", home)
	t.Setenv("NO_COLOR", "")
	d := &desk{state: filepath.Join(home, "rollback")}
	d.Scene = scenetest.New(t, d.state, setup)
	d.enter(d.Top)
	return d
}

func (d *desk) enter(dir string) {
	d.Helper()
	d.Use(dir)
	d.dir = d.Workspace.Dir()
	d.Chdir(d.dir)
}

// turn returns the short ids of its checkpoints.
func (d *desk) turn(prompt, script string) (before, after string) {
	d.Helper()
	span := d.Record(prompt, script)
	d.Check(gitrefs.Commit(d.Context(), d.Workspace, span, int64(span.Turn)))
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
	d.Check(json.Unmarshal([]byte(d.run(append([]string{args[0], "--json"}, args[1:]...)...)), result))
}

// shows looks for phrases in order, however they are spaced.
func (d *desk) shows(output string, phrases ...string) {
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

func pretendTerminal(t *testing.T) {
	original := isTerminal
	t.Cleanup(func() { isTerminal = original })
	isTerminal = func(any) bool { return true }
}

func (d *desk) atTerminal(typed string) {
	pretendTerminal(d.T)
	d.typed = typed
}

// undoOf returns the arguments of the command that a restore printed.
func (d *desk) undoOf(output string) []string {
	d.Helper()
	_, command, _ := strings.Cut(output, "To take this back: dsh-rollback ")
	words, err := exec.CommandContext(d.Context(), "sh", "-c", `printf '%s\n' `+command).Output()
	d.Check(err)
	return strings.Split(strings.TrimSpace(string(words)), "\n")
}

func (d *desk) damagePacks() {
	d.Helper()
	packs, _ := filepath.Glob(filepath.Join(d.state, "workspaces", "*", "packs", "*"))
	for _, pack := range packs {
		data, err := os.ReadFile(pack)
		d.Check(err)
		clear(data[:len(data)/2])
		d.Check(os.WriteFile(pack, data, 0o600))
	}
}

const gitRepository = `git init -q; echo a >a; commit;`
