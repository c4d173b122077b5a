package gitrefs

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

const listSubjects = `git for-each-ref --format='%(subject),' refs/dsh-rollback`

func TestPublisherQueuesInOrderAndAsksEachTime(t *testing.T) {
	s := newScene(t, ".", twoFiles)
	answers := make(chan bool, 3)
	p := NewPublisher(func(dir string) bool { return <-answers && dir == s.Workspace.Dir() }, slog.Default())
	var last checkpoint.Span
	for seq := range int64(3) {
		last = s.record(`echo more >>a`)
		p.Publish(s.Workspace, last, seq) // It returns although nothing has been answered.
	}
	answers <- true
	answers <- false
	answers <- true
	<-p.last
	p.Close()
	s.expectLog(RefName(s.Workspace, last), "rollback checkpoint 2, changes outside turns, rollback checkpoint 0, start,")
}

func TestNoRepositoryOrNoGitIsNoFault(t *testing.T) {
	for name, setup := range map[string]string{"no repository": "true", "no git": twoFiles} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, ".", setup)
			span := s.record(`echo one >>a`)
			if name == "no git" {
				t.Setenv("PATH", t.TempDir())
			}
			var log strings.Builder
			p := NewPublisher(func(string) bool { return true }, slog.New(slog.NewTextHandler(&log, nil)))
			p.Publish(s.Workspace, span, 1)
			p.Close()
			s.Check(Prune(t.Context(), s.Store))
			if commits, err := List(s.Workspace, time.Time{}); len(commits) > 0 || err != nil || log.Len() > 0 {
				t.Errorf("got %v, %v, and the log %q", commits, err, &log)
			}
		})
	}
}

func TestPruneAndRemoveTakeOnlyTheirOwnRefs(t *testing.T) {
	for name, pack := range map[string]string{"loose": "true", "packed": "git gc -q"} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, ".", twoFiles+`mkdir sub; git tag -am tag v1`)
			s.Age = 2 * checkpoint.DefaultMaxAge
			s.turn(`echo old >>a`)
			s.Age = 0
			s.turn(`echo new >>a`)
			outer := s.Workspace
			s.Use(filepath.Join(s.Top, "sub"))
			s.turn(`echo x >x`)
			const others = `git show-ref -d | grep -v dsh-rollback`
			before := s.Sh(pack + ";" + others)

			_, err := s.Store.Prune(t.Context(), checkpoint.Retention{})
			s.Check(err)
			s.Check(Prune(t.Context(), s.Store))
			s.Expect(listSubjects+" | sort", "rollback checkpoint 20, rollback checkpoint 30,")
			s.Check(Remove(t.Context(), outer))
			s.Expect(listSubjects, "rollback checkpoint 30,")
			if after := s.Sh("git fsck --strict >/dev/null 2>&1;" + others); after != before {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
		})
	}
}

func TestGitsLockIsRespected(t *testing.T) {
	s := newScene(t, ".", twoFiles)
	s.turn(`echo one >>a`)
	s.Sh(`: >.git/packed-refs.lock`)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := Remove(ctx, s.Workspace); err == nil || !strings.Contains(err.Error(), "holds a lock") {
		t.Errorf("got %v", err)
	}
	s.Expect(listSubjects+"; ls .git/*.lock", "rollback checkpoint 10, .git/packed-refs.lock")
}
