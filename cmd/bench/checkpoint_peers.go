package main

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// generatedFolders are left out of checkpoints, so the peers leave them out too.
var generatedFolders = []string{"node_modules", "dist", "build"}

// shadowGit is how most coding agents checkpoint: a second repository, kept
// outside the workspace.
type shadowGit struct{ dir, workspace string }

func (g shadowGit) run(ctx context.Context, args ...string) (string, error) {
	env := []string{"GIT_DIR=" + g.dir, "GIT_WORK_TREE=" + g.workspace, "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	return execute(ctx, env, "git", append([]string{"-C", g.workspace, "-c", "feature.manyFiles=true", "-c", "gc.auto=0"}, args...)...)
}

func (g shadowGit) reset(ctx context.Context) error {
	if err := os.RemoveAll(g.dir); err != nil {
		return err
	}
	if _, err := g.run(ctx, "init", "-q"); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(g.dir, "info", "exclude"), []byte(strings.Join(generatedFolders, "/\n")+"/\n"), 0o600)
}

func (g shadowGit) capture(ctx context.Context) (tree string, err error) {
	if _, err := g.run(ctx, "add", "-A"); err != nil {
		return "", err
	}
	return g.run(ctx, "write-tree")
}

// adopt makes the workspace a repository with its files committed, as most are.
// It borrows the shadow repository's objects, which saves storing them again.
func (g shadowGit) adopt(ctx context.Context) error {
	if _, err := execute(ctx, nil, "git", "init", "-q", g.workspace); err != nil {
		return err
	}
	gitDir := filepath.Join(g.workspace, ".git")
	if err := os.WriteFile(filepath.Join(gitDir, "objects", "info", "alternates"), []byte(filepath.Join(g.dir, "objects")), 0o600); err != nil {
		return err
	}
	if _, err := execute(ctx, nil, "cp", filepath.Join(g.dir, "index"), gitDir); err != nil {
		return err
	}
	_, err := execute(ctx, nil, "git", "-C", g.workspace, "-c", "user.name=bench", "-c", "user.email=bench@localhost",
		"-c", "gc.auto=0", "-c", "commit.gpgSign=false", "commit", "-qm", "start")
	return err
}

// restore takes a rescue copy, and then writes only what differs.
func (g shadowGit) restore(ctx context.Context, tree string) error {
	rescue, err := g.capture(ctx)
	if err == nil {
		_, err = g.run(ctx, "read-tree", "-m", "-u", rescue, tree)
	}
	return err
}

// hardLinks keeps a copy for each checkpoint, linked to the one before.
type hardLinks struct {
	dir, workspace string
	count          int
}

func (h *hardLinks) reset() error {
	h.count = 0
	if err := os.RemoveAll(h.dir); err != nil {
		return err
	}
	return os.Mkdir(h.dir, 0o700)
}

func (h *hardLinks) capture(ctx context.Context) error {
	args := []string{"-a", "--exclude", ".git", h.workspace + "/", filepath.Join(h.dir, strconv.Itoa(h.count+1))}
	if h.count > 0 {
		args = append(args, "--link-dest", filepath.Join(h.dir, strconv.Itoa(h.count)))
	}
	for _, folder := range generatedFolders {
		args = append(args, "--exclude", folder+"/")
	}
	h.count++
	_, err := execute(ctx, nil, "rsync", args...)
	return err
}

// diskUse counts allocated blocks, and a hard-linked file once.
func diskUse(ctx context.Context, dir string) (float64, error) {
	out, err := execute(ctx, nil, "du", "-sk", dir)
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.ParseFloat(strings.Fields(out)[0], 64)
	return kibibytes * 1024, err
}
