package gitrefs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dsh-rollback/proxy/checkpoint/gitrepo"
)

// workshop is a private, throw-away repository that can read the user's
// objects. It has none of the user's configuration, so there is no hook, filter,
// monitor, signer or remote for git to run.
type workshop struct {
	settings
	dir string
	env []string
	// imports holds the blobs that wait for a commit.
	imports *os.File
}

func openWorkshop(ctx context.Context, repo *repository, extensions ...string) (*workshop, error) {
	settings, err := readSettings(ctx, repo)
	if err != nil {
		return nil, err
	}
	dir, err := repo.workspace.TempDir()
	if err != nil {
		return nil, err
	}
	w := &workshop{settings: settings, dir: dir, env: append(environment("GIT_", "XDG_CONFIG_HOME="),
		"GIT_DIR="+dir, "HOME="+dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_LITERAL_PATHSPECS=1")}
	// Modes come from the index that we prepare, and durability from our copy.
	config := "[core]\nfileMode=false\nsymlinks=false\nsafecrlf=false\nlongpaths=true\nfsync=none\ncompression=1\n"
	if w.sha256 {
		extensions = append(extensions, "objectFormat=sha256")
	}
	config += "repositoryFormatVersion=1\n[extensions]\n" + strings.Join(extensions, "\n")
	err = os.Mkdir(filepath.Join(dir, "refs"), 0o700)
	for name, content := range map[string]string{
		"HEAD":                    "ref: refs/heads/unused\n",
		"config":                  config,
		"objects/info/alternates": quote(filepath.ToSlash(filepath.Join(repo.CommonDir, "objects"))) + "\n",
		"info/exclude":            string(gitrepo.ReadFile(filepath.Join(repo.CommonDir, "info", "exclude"))),
		"info/attributes":         string(gitrepo.ReadFile(filepath.Join(repo.CommonDir, "info", "attributes"))),
	} {
		err = errors.Join(err, writeNew(filepath.Join(dir, name), []byte(content)))
	}
	if err == nil {
		w.imports, err = os.Create(filepath.Join(dir, "imports"))
	}
	if err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func (w *workshop) close() {
	_ = w.imports.Close()
	_ = os.RemoveAll(w.dir) // The store sweeps up what is left.
}

func (w *workshop) git(ctx context.Context, input string, args ...string) (string, error) {
	return runGit(ctx, w.dir, w.env, strings.NewReader(input), slices.Concat(w.options, args))
}

// at returns the workshop with a work tree, and an index for it.
func (w *workshop) at(workTree string) *workshop {
	return &workshop{w.settings, workTree, append(slices.Clip(w.env), "GIT_WORK_TREE="+workTree, "GIT_INDEX_FILE="+workTree+".index"), w.imports}
}

func runGit(ctx context.Context, dir string, env []string, input io.Reader, args []string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.WaitDelay = dir, env, input, time.Second
	output, err := cmd.Output()
	if failed := new(exec.ExitError); errors.As(err, &failed) {
		return "", fmt.Errorf("git: %w: %s", cmp.Or(ctx.Err(), err), bytes.TrimSpace(failed.Stderr))
	}
	return string(output), err
}

// environment is ours, less the variables that start with one of the prefixes.
func environment(prefixes ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

func writeNew(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

var quoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// quote spells a path in git's C style.
func quote(path string) string { return `"` + quoter.Replace(path) + `"` }

// records splits the output of a command that was given -z.
func records(output string) []string {
	fields := strings.Split(output, "\x00")
	return fields[:len(fields)-1]
}

// terminated is the reverse of records.
func terminated(paths []string) string { return strings.Join(append(slices.Clip(paths), ""), "\x00") }
