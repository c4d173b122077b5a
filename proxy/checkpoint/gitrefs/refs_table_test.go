//go:build reftable

package gitrefs

import (
	"testing"

	"dsh-rollback/proxy/checkpoint"
)

// These tests need git 2.48 or later, hence the build tag.

func TestReftable(t *testing.T) {
	s := newScene(t, ".", `git init -q --ref-format=reftable; echo a >a; commit
		printf '#!/bin/sh\necho ran >>ran\n' >.git/hooks/reference-transaction; chmod +x .git/hooks/*`)
	const state = `git show-ref --head | grep -v dsh-rollback; git reflog --all; ls`
	before := s.Sh(state)
	for range 4 {
		s.turn(`echo more >>a`)
	}
	s.Check(Remove(t.Context(), s.Workspace))
	if after := s.Sh(listSubjects + ";" + state); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
	s.Expect(`cd .git/reftable; ls | grep -vxFf tables.list; rm ../hooks/*`, "tables.list")
	s.turn(`echo new >new`)
	s.expectLog(s.turn(`echo more >>a`), "rollback checkpoint 60, rollback checkpoint 50, changes outside turns, start,")
	s.Sh(`git commit -qam mine`)
	last := s.turn(`echo more >>a`)
	s.expectLog(last, "rollback checkpoint 70, changes outside turns, mine, start,")
	s.expectFiles(last, "a new")
}

func TestReftableInALinkedWorktreeWithRelativePaths(t *testing.T) {
	s := newScene(t, "linked", `git init -q --ref-format=reftable main; cd main; echo a >a; commit; git worktree add -q --relative-paths ../linked`)
	span := s.record(`echo one >>a; commit agent`)
	s.expectLog(s.publish(span), "rollback checkpoint 10, start,")
	plan, err := s.Workspace.Plan(t.Context(), checkpoint.PlanRequest{Undo: []checkpoint.Interval{{From: span.Before}}})
	if s.Check(err); !plan.HeadMoved {
		t.Error("the agent's commit went unnoticed")
	}
}
