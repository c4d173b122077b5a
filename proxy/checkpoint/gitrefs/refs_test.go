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
	p := NewPublisher(func(dir string) bool { return <-answers && dir == s.workspace.Dir() }, slog.Default())
	var last checkpoint.Span
	for seq := range int64(3) {
		last = s.record(`echo more >>a`)
		p.Publish(s.workspace, last, seq) // It returns although nothing has been answered.
	}
	answers <- true
	answers <- false
	answers <- true
	<-p.last
	p.Close()
	s.expectLog(RefName(s.workspace, last), "rollback checkpoint 2, changes outside turns, rollback checkpoint 0, start,")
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
			p.Publish(s.workspace, span, 1)
			p.Close()
			s.check(Prune(t.Context(), s.store))
			if commits, err := List(t.Context(), s.workspace); len(commits) > 0 || err != nil || log.Len() > 0 {
				t.Errorf("got %v, %v, and the log %q", commits, err, &log)
			}
		})
	}
}

func TestPruneAndRemoveTakeOnlyTheirOwnRefs(t *testing.T) {
	for name, pack := range map[string]string{"loose": "true", "packed": "git gc -q"} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, ".", twoFiles+`mkdir sub; git tag -am tag v1`)
			old := s.record(`echo old >>a`)
			old.Started = time.Now().Add(-2 * checkpoint.DefaultMaxAge)
			old.Ended = old.Started
			s.check(s.workspace.PutSpan(old))
			s.publish(old)
			s.turn(`echo new >>a`)
			outer := s.workspace
			var err error
			s.workspace, err = s.store.Workspace(filepath.Join(s.top, "sub"))
			s.check(err)
			s.turn(`echo x >x`)
			const others = `git show-ref -d | grep -v dsh-rollback`
			before := s.sh(pack + ";" + others)

			_, err = s.store.Prune(t.Context(), checkpoint.Retention{})
			s.check(err)
			s.check(Prune(t.Context(), s.store))
			s.expect(listSubjects+" | sort", "rollback checkpoint 20, rollback checkpoint 30,")
			s.check(Remove(t.Context(), outer))
			s.expect(listSubjects, "rollback checkpoint 30,")
			if after := s.sh("git fsck --strict >/dev/null 2>&1;" + others); after != before {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
		})
	}
}

func TestGitsLockIsRespected(t *testing.T) {
	s := newScene(t, ".", twoFiles)
	s.turn(`echo one >>a`)
	s.sh(`: >.git/packed-refs.lock`)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := Remove(ctx, s.workspace); err == nil || !strings.Contains(err.Error(), "holds a lock") {
		t.Errorf("got %v", err)
	}
	s.expect(listSubjects+"; ls .git/*.lock", "rollback checkpoint 10, .git/packed-refs.lock")
}
