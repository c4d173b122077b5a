// Package gitrepo reads the few facts that checkpoints need from a git
// repository's files. It runs no program and writes nothing. What it cannot
// read it takes for empty, as a broken repository must not stop a checkpoint.
package gitrepo

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Repository is where one work tree and its git data are.
type Repository struct {
	WorkTree string
	// GitDir holds HEAD and the index.
	GitDir string
	// CommonDir holds objects, refs and config. It differs from GitDir in a linked worktree.
	CommonDir string
}

// Find returns the repository whose work tree holds dir.
func Find(dir string) (Repository, bool) {
	for {
		if repository, ok := At(dir); ok {
			return repository, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return Repository{}, false
		}
		dir = parent
	}
}

// At returns the repository whose work tree starts at dir.
func At(dir string) (Repository, bool) {
	gitDir := filepath.Join(dir, ".git")
	if link, ok := strings.CutPrefix(readLine(gitDir), "gitdir: "); ok {
		gitDir = resolve(dir, link)
	}
	if readLine(filepath.Join(gitDir, "HEAD")) == "" {
		return Repository{}, false
	}
	return Repository{dir, gitDir, resolve(gitDir, readLine(filepath.Join(gitDir, "commondir")))}, true
}

// resolve refuses a Windows share other than base's own: merely to open one
// sends the user's credentials to the server that it names.
func resolve(base, path string) string {
	if volume := filepath.VolumeName(path); len(volume) > len("C:") && !strings.EqualFold(filepath.FromSlash(volume), filepath.VolumeName(base)) {
		return os.DevNull
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

func readLine(path string) string {
	const maxLine = 1 << 12
	line := bytes.TrimSpace(ReadFile(path))
	return string(line[:min(len(line), maxLine)])
}

// ReadFile reads one of git's files, or returns nil. The agent can write .git,
// so a pipe, a device or an absurdly large file is passed over.
func ReadFile(path string) []byte {
	const maxSize = 256 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	data := make([]byte, min(info.Size(), maxSize))
	n, _ := io.ReadFull(file, data)
	return data[:n]
}
