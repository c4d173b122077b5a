package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"dsh-rollback/proxy/checkpoint"
)

func init() {
	groups["history"] = group{"the checkpoint engine as a workspace's history grows tenfold", benchHistory}
}

func benchHistory(ctx context.Context, b *bench) (err error) {
	e := &engine{state: filepath.Join(b.dir, "state"), dir: filepath.Join(b.dir, "workspace")}
	t := &treeBench{ours: e}
	if err := errors.Join(os.Mkdir(e.dir, 0o700), fromGo("src/net")(ctx, e.dir), e.open()); err != nil {
		return err
	}
	defer func() { _ = e.store.Close() }()
	if t.sources, err = sourceFiles(e.dir); err != nil {
		return err
	}
	if err := e.capture(ctx); err != nil {
		return err
	}
	var request checkpoint.PlanRequest
	for _, turns := range []int{300, 3000} {
		for len(request.Undo) < turns {
			from := e.latest.ID
			if err := errors.Join(t.edit(1), e.capture(ctx)); err != nil {
				return err
			}
			request.Undo = append(request.Undo, checkpoint.Interval{From: from, To: e.latest.ID})
		}
		figures, err := timeSubjects(5, historySubjects(ctx, t, request)...)
		if err != nil {
			return err
		}
		for _, f := range figures {
			report(fmt.Sprintf("%s, %d turns", f.name, turns), seconds, figure{"ours", f.value})
		}
	}
	return nil
}

func historySubjects(ctx context.Context, t *treeBench, request checkpoint.PlanRequest) []subject {
	e := t.ours
	var plan *checkpoint.Plan
	listSpans := func() error { _, err := e.Spans(); return err }
	return []subject{
		{"list spans after idling", e.store.Close, listSpans},
		{"list spans", nil, listSpans},
		{"checkpoint after idling", nil, func() error { return e.capture(ctx) }},
		{"preview undoing all", nil, func() (err error) { plan, err = e.Plan(ctx, request); return err }},
		{"diff 100 files", nil, func() error {
			for _, file := range plan.Files[:100] {
				if _, err := e.Diff(ctx, file.Change); err != nil {
					return err
				}
			}
			return nil
		}},
		{"prune with nothing to do", nil, func() error { _, err := e.store.Prune(ctx, checkpoint.Retention{}); return err }},
		{"verify", nil, func() error { _, err := e.Verify(ctx, nil); return err }},
	}
}
