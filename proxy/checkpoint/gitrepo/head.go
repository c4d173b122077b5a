package gitrepo

import (
	"bytes"
	"path/filepath"
	"strings"
)

const symbolicPrefix = "ref: "

// Head is what a work tree has checked out.
type Head struct {
	Ref    string // "" when detached
	Commit string // "" before the first commit
}

// Head reads HEAD.
func (r Repository) Head() Head {
	const maxSymbolicDepth = 5 // as in git
	read := readFileRef
	if r.HasRefTables() {
		read = readTableRef
	}
	head := Head{Commit: read(r.GitDir, "HEAD")}
	for range maxSymbolicDepth {
		ref, symbolic := strings.CutPrefix(head.Commit, symbolicPrefix)
		if !symbolic || !filepath.IsLocal(ref) {
			break
		}
		head = Head{ref, read(r.CommonDir, ref)}
	}
	if len(head.Commit) > 64 || strings.Trim(head.Commit, "0123456789abcdef") != "" {
		head.Commit = ""
	}
	return head
}

func readFileRef(gitDir, ref string) string {
	if loose := readLine(filepath.Join(gitDir, ref)); loose != "" {
		return loose
	}
	suffix := []byte(" " + ref + "\n")
	for line := range bytes.Lines(ReadFile(filepath.Join(gitDir, "packed-refs"))) {
		if commit, ok := bytes.CutSuffix(line, suffix); ok {
			return string(commit)
		}
	}
	return ""
}
