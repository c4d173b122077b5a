package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var linuxSource = flag.String("linux", "", "Linux source, as a `folder` or a tar file (default: Debian's linux-source in /usr/src)")

// A sampleTree is a real project to checkpoint.
type sampleTree struct {
	name, about string
	// fill copies the tree into an empty folder.
	fill func(ctx context.Context, into string) error
}

var sampleTrees = []sampleTree{
	{"tiny", "Go's container and text packages", fromGo("src/container", "src/text")},
	{"medium", "Linux's Documentation", fromLinux("Documentation")},
	{"go", "Go's source", fromGo("src", "test", "api", "misc")},
	{"linux", "Linux's source", fromLinux("")},
	{"binaries", "Go's compiled tools", fromGo("bin", "pkg/tool", "api")},
	{"dsh", "DSH's own packages", func(ctx context.Context, into string) error {
		return copyTrees(ctx, "testdata/dsh-host/node_modules", into, "@deepseek-ai")
	}},
}

func execute(ctx context.Context, env []string, name string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, name, args...)
	command.Env = append(os.Environ(), env...)
	var complaints bytes.Buffer
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", name, strings.Join(args, " "), err, &complaints)
	}
	return strings.TrimSpace(string(out)), nil
}

func copyTrees(ctx context.Context, from, into string, parts ...string) error {
	for _, part := range parts {
		if _, err := execute(ctx, nil, "rsync", "-a", "--chmod=u+w", filepath.Join(from, part)+"/", filepath.Join(into, filepath.Base(part))); err != nil {
			return err
		}
	}
	return nil
}

func fromGo(parts ...string) func(context.Context, string) error {
	return func(ctx context.Context, into string) error {
		root, err := execute(ctx, nil, "go", "env", "GOROOT")
		if err != nil {
			return err
		}
		return copyTrees(ctx, root, into, parts...)
	}
}

func fromLinux(part string) func(context.Context, string) error {
	return func(ctx context.Context, into string) error {
		sources, _ := filepath.Glob("/usr/src/linux-source-*.tar.*")
		if *linuxSource != "" {
			sources = []string{*linuxSource}
		}
		if len(sources) == 0 {
			return errors.New("install Debian's linux-source, or give -linux")
		}
		info, err := os.Stat(sources[0])
		switch {
		case err != nil:
		case info.IsDir():
			err = copyTrees(ctx, sources[0], into, part)
		default:
			_, err = execute(ctx, nil, "tar", "-xf", sources[0], "-C", into, "--strip-components=1", "--wildcards", "--no-wildcards-match-slash", "*/"+part+"*")
		}
		if err != nil || part != "" {
			return err
		}
		// Debian adds a rule that ignores the whole tree.
		path := filepath.Join(into, ".gitignore")
		rules, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(path, bytes.Replace(rules, []byte("\n/*\n"), []byte("\n"), 1), 0o644))
	}
}

// sourceFiles lists the files of a tree that a turn might edit.
func sourceFiles(dir string) (paths []string, err error) {
	sourceTypes := []string{".go", ".c", ".h", ".js", ".ts", ".rst", ".yaml", ".txt"}
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains(generatedFolders, entry.Name()) {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && slices.Contains(sourceTypes, filepath.Ext(path)) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}
