package checkpoint

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"dsh-rollback/proxy/checkpoint/tree"
)

// settingsFolder holds the user's settings, which a rewind must not take back.
const settingsFolder = ".dsh-rollback"

func canonical(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return "", err
	}
	return trueSpelling(resolved), nil
}

// reservedPaths lists what must not be captured in the workspace. It is worked
// out for each capture, since an excluded folder may have appeared.
func (w *Workspace) reservedPaths() ([]string, error) {
	reserved := []string{settingsFolder}
	for _, excluded := range w.store.options.Exclude {
		resolved, err := canonical(excluded)
		if err != nil || excluded == "" {
			continue // What does not exist is not in the workspace.
		}
		if _, inside := pathBelow(resolved, w.dir); inside {
			return nil, fmt.Errorf("the workspace %s is inside %s, which is never captured", w.dir, resolved)
		}
		if path, inside := pathBelow(w.dir, resolved); inside {
			reserved = append(reserved, path)
		}
	}
	return reserved, nil
}

// pathBelow goes by identity, not spelling, so that a bind mount does not fool it.
func pathBelow(top, dir string) (path string, inside bool) {
	topInfo, err := os.Stat(top)
	for err == nil {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, topInfo) {
			return strings.TrimSuffix(path, "/"), true
		}
		if filepath.Dir(dir) == dir {
			break
		}
		path, dir = tree.Join(filepath.Base(dir), path), filepath.Dir(dir)
	}
	return "", false
}

// textPath spells a path so that it survives JSON. Each byte that is not UTF-8,
// or is part of a real U+FFFD, becomes U+FFFD and two hex digits; so no two
// paths are spelled alike.
func textPath(path string) string {
	if !strings.ContainsRune(path, utf8.RuneError) {
		return path
	}
	var text []byte
	for path != "" {
		r, size := utf8.DecodeRuneInString(path)
		if r == utf8.RuneError {
			text, size = fmt.Appendf(text, "%c%02X", r, path[0]), 1
		} else {
			text = append(text, path[:size]...)
		}
		path = path[size:]
	}
	return string(text)
}
