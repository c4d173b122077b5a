package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dsh-rollback/proxy/dsh/dshtest"
)

type writerFunc func(text string)

func (f writerFunc) Write(p []byte) (int, error) {
	f(string(p))
	return len(p), nil
}

func TestDemoEditsFilesAndCleansUp(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var workspace string
	err := run(ctx, []string{"--no-open"}, writerFunc(func(instructions string) {
		defer stop()
		workspace = regexp.MustCompile(`(?m)^  (.*todo-app)$`).FindStringSubmatch(instructions)[1]
		if list, err := os.ReadFile(filepath.Join(workspace, "TODO.md")); strings.Count(string(list), "- [ ] ") != 3 {
			t.Errorf("TODO.md holds %q, %v", list, err)
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(workspace); workspace == "" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the workspace %q is left: %v", workspace, err)
	}
}

func TestPromptStaysTextInTheShell(t *testing.T) {
	const prompt = "it's $(echo no) `echo no` %s \\n\n第二行"
	reply, _ := addToDo(dshtest.Request{Prompts: []string{prompt}})
	shell := exec.CommandContext(t.Context(), "bash", "-c", reply.Args["command"].(string)+" && cat notes/1.md")
	shell.Dir = t.TempDir()
	if got, err := shell.Output(); err != nil || string(got) != prompt+"\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
