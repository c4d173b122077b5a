package gitrepo

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

func TestRefTablesAgreeWithGit(t *testing.T) {
	for _, dir := range []string{"testdata/sha1", "testdata/sha256"} {
		want := map[string]string{}
		for line := range strings.Lines(string(ReadFile(dir + "/show-ref.txt"))) {
			commit, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			want[name] = commit
		}
		if got := TableRefs(dir, "refs/"); len(got) < 40 || !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", dir, got, want)
		}
		if got := (Repository{GitDir: dir, CommonDir: dir}).Head(); got != (Head{"refs/heads/分支", want["refs/heads/分支"]}) {
			t.Errorf("%s: HEAD is %+v", dir, got)
		}
	}
}

func FuzzRefTable(f *testing.F) {
	tables, _ := filepath.Glob("testdata/*/reftable/*.ref")
	for _, table := range tables {
		f.Add(ReadFile(table))
	}
	f.Fuzz(func(t *testing.T, table []byte) {
		for name, value := range tableRecords(table) {
			if len(name)+len(value) > 2*len(table) {
				t.Fatalf("%d bytes gave %q: %q", len(table), name, value)
			}
		}
	})
}
