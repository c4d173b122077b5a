package gitrefs

import (
	"errors"
	"testing"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

func TestUsersGitStateNeverChanges(t *testing.T) {
	s := newScene(t, ".", twoFiles+`echo stashed >>a; git stash -q; git branch other; git tag -am tag v1; echo staged >>b; git add b`)
	const state = `cksum .git/index .git/config .git/HEAD .git/logs/HEAD; ls .git; git show-ref -d | grep -v dsh-rollback; git stash list; git reflog --all`
	before := s.Sh(state)
	s.expectChanges(s.turn(`echo one >>a`), "M a")
	s.Check(Remove(t.Context(), s.Workspace))
	if after := s.Sh(state); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestNoConfiguredProgramRuns(t *testing.T) {
	for _, scope := range []string{"--local", "--global"} {
		t.Run(scope, func(t *testing.T) {
			// The clone lacks the old content of a, which git looks at for its line ends.
			s := newScene(t, "clone", `git init -q origin; (cd origin; echo a >a; echo b >b; echo '* text=auto' >.gitattributes; commit; git config uploadpack.allowFilter true)
				git clone -q --no-checkout --filter=blob:none "file://$TOP/origin" clone; cp origin/a origin/b origin/.gitattributes clone
				printf '#!/bin/sh\necho "$0 $*" >>"%s/ran"\nexit 1\n' "$TOP" >spy; chmod +x spy; : >ran; cd clone; git read-tree HEAD
				for hook in reference-transaction post-index-change pre-commit post-commit pre-auto-gc; do cp ../spy .git/hooks/$hook; done
				echo 'b filter=spy diff=spy' >.git/info/attributes
				for key in core.fsmonitor core.pager pager.config core.alternateRefsCommand gpg.program filter.spy.clean filter.spy.process \
					diff.external diff.spy.textconv remote.origin.uploadpack hook.spy.command; do git config `+scope+` $key "$TOP/spy"; done
				git config `+scope+` hook.spy.event reference-transaction; git config `+scope+` core.hooksPath "$PWD/.git/hooks"
				git config `+scope+` commit.gpgSign true; git config `+scope+` gc.auto 1`)
			s.turn(`printf 'one\r\n' | tee -a a b`)
			s.turn(`echo two >>a`)
			if commits, err := List(s.Workspace, time.Time{}); len(commits) != 2 || err != nil {
				t.Errorf("published %v, %v", commits, err)
			}
			s.Check(Remove(t.Context(), s.Workspace))
			s.Expect(`cat ../ran`, "")
			s.Expect(`git status >/dev/null 2>&1 || true; test -s ../ran && echo the spy works`, "the spy works")
		})
	}
}

func TestGitVariablesAreIgnored(t *testing.T) {
	s := newScene(t, ".", twoFiles)
	span, elsewhere := s.record(`echo one >>a`), t.TempDir()
	t.Run("publish", func(t *testing.T) {
		for _, name := range []string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_WORK_TREE", "GIT_INDEX_FILE"} {
			t.Setenv(name, elsewhere)
		}
		s.publish(span)
	})
	s.expectChanges(RefName(s.Workspace, span), "M a")
	s.Expect("ls -A "+elsewhere, "")
}

func TestPlantedLinksLeadToNoWrite(t *testing.T) {
	const borrowHead = `mkdir fake; cp ../other/.git/HEAD fake; echo "$PWD/.git" >fake/gitdir;`
	for name, plant := range map[string]string{
		"gitdir file":             `echo 'gitdir: ../other/.git' >.git`,
		"linked .git":             `ln -s ../other/.git .git`,
		"another's worktree":      `cp ../others-worktree/.git .git`,
		"link to a submodule":     `ln -s ../other/.git/modules/lib .git`,
		"commondir":               `git init -q; echo "$TOP/other/.git" >.git/commondir`,
		"home-made worktree":      borrowHead + `echo "$TOP/other/.git" >fake/commondir; echo 'gitdir: fake' >.git`,
		"commondir behind a link": borrowHead + `ln -s ../other/.git in; echo ../in >fake/commondir; echo 'gitdir: fake' >.git`,
		"linked objects":          `git init -q; rm -r .git/objects; ln -s ../../other/.git/objects .git`,
		"linked refs":             `git init -q; ln -s ../../../other/.git/refs/heads .git/refs/dsh-rollback`,
		"refs linked to branches": `git init -q; ln -s heads .git/refs/dsh-rollback`,
		"pipe for packed-refs":    `git init -q; mkfifo .git/packed-refs`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, "work", withSubmodule+`cd ..; mv main other; git -C other worktree add -q ../others-worktree; mkdir work; cd work;`+plant)
			const state = `find ../other .git/refs/heads 2>/dev/null | sort`
			before := s.Sh(state)
			if err := Commit(t.Context(), s.Workspace, s.record(`echo one >new`), 1); err == nil {
				t.Error("the turn was published")
			}
			if after := s.Sh(state); after != before {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
		})
	}
}

func TestAnotherUsersRepositoryGetsNoCommitUnlessItIsMarkedSafe(t *testing.T) {
	s := newScene(t, "mine", `git init -q; mkdir mine`)
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	span := s.record(`echo private >a`)
	if err := Commit(t.Context(), s.Workspace, span, 1); !errors.Is(err, errUntrusted) {
		t.Errorf("got %v", err)
	}
	s.Sh(`git config --global safe.directory "$TOP"`)
	s.expectNoObject("a")
	s.expectChanges(s.publish(span), "A mine/a")
}

func TestMissingCheckpointPublishesNothing(t *testing.T) {
	s := newScene(t, ".", twoFiles)
	span := s.record(`echo one >>a`)
	span.Before = "gone"
	if err := Commit(t.Context(), s.Workspace, span, 1); !errors.Is(err, checkpoint.ErrMissing) {
		t.Errorf("got %v", err)
	}
	s.Expect("git for-each-ref refs/dsh-rollback", "")
}
