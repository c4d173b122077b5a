package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
)

//go:embed sample
var sample embed.FS

// createWorkspace writes the sample project. With git installed it is a repository, to show git mode.
func createWorkspace(ctx context.Context, dir string) error {
	files, err := fs.Sub(sample, "sample")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	if _, err := exec.LookPath("git"); err != nil {
		return nil
	}
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"add", "."},
		{"-c", "user.name=demo", "-c", "user.email=", "commit", "--quiet", "--message", "Start the to-do list"},
	} {
		git := exec.CommandContext(ctx, "git", args...)
		// Without the user's hooks and signing key.
		git.Dir, git.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git %v: %w\n%s", args, err, output)
		}
	}
	return nil
}
