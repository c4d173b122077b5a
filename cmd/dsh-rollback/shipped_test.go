package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"dsh-rollback/cmd/internal/drive"
	"dsh-rollback/inject"
	"dsh-rollback/proxy/dsh/dshtest"
)

// `make check-dist` names a binary from an archive, then one installed from a clone.
func TestBinaryDoesTheMainJobOutsideTheCheckout(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var err error
	binary := os.Getenv("DSH_ROLLBACK_BIN")
	if binary == "" {
		binary, err = drive.Build(t.Context(), t.TempDir())
		check(err)
	}
	printed, err := exec.Command(binary, "--version").Output()
	if err != nil || !regexp.MustCompile(`^dsh-rollback \S+\n$`).Match(printed) {
		t.Errorf("--version printed %q, %v", printed, err)
	}

	d := dshtest.New(t, dshtest.Options{})
	workspace := t.TempDir()
	file := filepath.Join(workspace, "note.txt")
	expectNote := func(want string) {
		t.Helper()
		if got, err := os.ReadFile(file); err != nil || string(got) != want {
			t.Fatalf("note.txt holds %q (%v), want %q", got, err, want)
		}
	}
	check(os.WriteFile(file, []byte("mine\n"), 0o600))
	sessionID, err := d.NewSession(workspace)
	check(err)

	// No Go, Node, git or checkout is within its reach.
	cmd := drive.ProxyCommand(binary, d.URL.String(), d.Home)
	cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), []string{"HOME=" + t.TempDir()}, t.Output()
	server, err := drive.Start(cmd)
	check(err)
	defer server.Stop()
	page := drive.Page{URL: server.URL, DSH: d}
	for path, want := range map[string]string{"/": inject.ScriptPath, inject.ScriptPath: "/rollback/rpc"} {
		if got, err := page.Get(t.Context(), path); err != nil || !bytes.Contains(got, []byte(want)) {
			t.Errorf("%s lacks %s: %v", path, want, err)
		}
	}

	const prompt = "run: echo changed > note.txt"
	check(page.Turn(t.Context(), sessionID, prompt))
	expectNote("changed\n")
	reply, err := page.RPC(t.Context(), "withdraw", map[string]any{"sessionId": sessionID, "turn": 1})
	check(err)
	expectNote("mine\n")
	if reply.Get("draft").Str != prompt {
		t.Errorf("withdraw replied %s", reply.Raw)
	}

	server.Stop()
	if !cmd.ProcessState.Success() {
		t.Errorf("asked to stop, it ended with %v", cmd.ProcessState)
	}
}
