package gitrefs

import (
	"path/filepath"
	"testing"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/scenetest"
)

// scene publishes turns, and reads them with the real git.
type scene struct{ *scenetest.Scene }

// newScene runs setup in an empty folder, and takes dir below it for the workspace.
func newScene(t *testing.T, dir, setup string) *scene {
	t.Helper()
	s := &scene{scenetest.New(t, t.TempDir(), setup)}
	s.Use(filepath.Join(s.Top, dir))
	return s
}

func (s *scene) record(script string) checkpoint.Span {
	s.Helper()
	return s.Record("", script)
}

func (s *scene) publish(span checkpoint.Span) (ref string) {
	s.Helper()
	s.Check(Commit(s.Context(), s.Workspace, span, int64(10*span.Turn)))
	return RefName(s.Workspace, span)
}

func (s *scene) turn(script string) (ref string) {
	s.Helper()
	return s.publish(s.record(script))
}

func (s *scene) expectChanges(ref, want string) {
	s.Helper()
	s.Expect("git diff --no-renames --name-status "+ref+"^ "+ref, want)
}

func (s *scene) expectFiles(ref, want string) {
	s.Helper()
	s.Expect("git ls-tree -r --full-tree --name-only "+ref, want)
}

func (s *scene) expectLog(ref, want string) {
	s.Helper()
	s.Expect("git log --format=%s, "+ref, want)
}

// expectNoObject fails if the repository holds a file's content, reachable or not.
func (s *scene) expectNoObject(path string) {
	s.Helper()
	s.Expect("git cat-file -e $(git hash-object --no-filters "+path+") || echo absent", "absent")
}
