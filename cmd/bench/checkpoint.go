package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

var withLinks = flag.Bool("links", true, "show hard-link snapshots in the checkpoint group, which takes minutes")

func init() {
	groups["checkpoint"] = group{"the checkpoint engine beside shadow git and hard links", func(ctx context.Context, b *bench) error {
		return b.eachTree(ctx, func(t *treeBench) error { return t.engineRows(ctx) })
	}}
}

func (t *treeBench) engineRows(ctx context.Context) error {
	if err := errors.Join(t.ours.open(), t.ours.capture(ctx)); err != nil {
		return err
	}
	defer func() { _ = t.ours.store.Close() }()
	report("files", count, figure{"ours", float64(t.ours.latest.Files)})
	for _, rows := range []func(context.Context) error{t.firstCheckpoint, t.git.adopt, t.oneFileChanged, t.restores, t.upkeep} {
		if err := rows(ctx); err != nil {
			return err
		}
	}
	return nil
}

// capturers are ours, git and hard links, each after its own preparation.
func (t *treeBench) capturers(ctx context.Context, ours, git, links func() error) []subject {
	subjects := []subject{
		{"ours", ours, func() error { return t.ours.capture(ctx) }},
		{"git", git, func() error { _, err := t.git.capture(ctx); return err }},
	}
	if *withLinks {
		subjects = append(subjects, subject{"hard links", links, func() error { return t.links.capture(ctx) }})
	}
	return subjects
}

func (t *treeBench) diskUses(ctx context.Context) ([]figure, error) {
	var figures []figure
	for i, s := range t.capturers(ctx, nil, nil, nil) {
		size, err := diskUse(ctx, []string{t.ours.state, t.git.dir, t.links.dir}[i])
		if err != nil {
			return nil, err
		}
		figures = append(figures, figure{s.name, size})
	}
	return figures, nil
}

func (t *treeBench) firstCheckpoint(ctx context.Context) error {
	rounds := min(15, 1+30_000/t.ours.latest.Files)
	err := compare("first checkpoint", rounds, t.capturers(ctx,
		func() error { return errors.Join(t.ours.reset(), quiet(ctx)) },
		func() error { return errors.Join(t.git.reset(ctx), quiet(ctx)) },
		func() error { return errors.Join(t.links.reset(), quiet(ctx)) },
	)...)
	if err != nil {
		return err
	}
	sizes, err := t.diskUses(ctx)
	report("first checkpoint, disk", byteSize, sizes...)
	return err
}

func (t *treeBench) oneFileChanged(ctx context.Context) error {
	const rounds = 9
	editOne := func() error { return t.edit(1) }
	// Closing saves the stat cache, whose size is no cost of a turn.
	if err := errors.Join(quiet(ctx), t.ours.store.Close(), t.ours.capture(ctx)); err != nil {
		return err
	}
	before, err := t.diskUses(ctx)
	if err != nil {
		return err
	}
	if err := compare("one file changed", rounds, t.capturers(ctx, editOne, nil, nil)...); err != nil {
		return err
	}
	after, err := t.diskUses(ctx)
	for i := range after {
		after[i].value = (after[i].value - before[i].value) / rounds
	}
	if report("one file changed, disk", byteSize, after...); err != nil {
		return err
	}
	rest := func() error { return errors.Join(t.ours.store.Close(), editOne()) }
	return compare("one file changed, after idling", rounds, t.capturers(ctx, rest, nil, nil)[:2]...)
}

func (t *treeBench) restores(ctx context.Context) error {
	for _, n := range []int{10, 5000} {
		if n <= len(t.sources) {
			if err := t.restore(ctx, n); err != nil {
				return err
			}
		}
	}
	return nil
}

// restoreRounds gives a short restore more rounds, as one slow sync can double it.
func restoreRounds(files int) int {
	if files < 100 {
		return 7
	}
	return 3
}

// restore undoes a turn that edited n files, and was checkpointed at both ends.
func (t *treeBench) restore(ctx context.Context, n int) error {
	var request checkpoint.PlanRequest
	var plan *checkpoint.Plan
	var gitBefore string
	afterEdit := func() error {
		err := errors.Join(t.edit(n), quiet(ctx))
		time.Sleep(time.Second) // Git trusts no time within the second of its index.
		return err
	}
	turn := func() error {
		err := t.ours.capture(ctx)
		from := t.ours.latest.ID
		err = errors.Join(err, afterEdit(), t.ours.capture(ctx))
		request.Undo = []checkpoint.Interval{{From: from, To: t.ours.latest.ID}}
		return err
	}
	preview := func() (err error) {
		if plan, err = t.ours.Plan(ctx, request); err == nil && len(plan.Files) < n*9/10 {
			return fmt.Errorf("the plan has %d files, not %d", len(plan.Files), n)
		}
		return err
	}
	restore := func() error { return t.ours.restore(ctx, plan) }
	gitTurn := func() (err error) {
		gitBefore, err = t.git.capture(ctx)
		if err = errors.Join(err, afterEdit()); err == nil {
			_, err = t.git.capture(ctx)
		}
		return errors.Join(err, quiet(ctx))
	}
	return compare(fmt.Sprintf("restore %d files, with rescue copy", n), restoreRounds(n),
		subject{"ours", func() error { return errors.Join(turn(), preview()) }, restore},
		subject{"git", gitTurn, func() error { return t.git.restore(ctx, gitBefore) }},
		subject{"ours with its preview", turn, func() error {
			if err := preview(); err != nil {
				return err
			}
			return restore()
		}},
	)
}

func (t *treeBench) upkeep(ctx context.Context) error {
	figures, err := timeSubjects(1,
		subject{"verify", nil, func() error { _, err := t.ours.Verify(ctx, nil); return err }},
		subject{"prune", nil, func() error {
			_, err := t.ours.store.Prune(ctx, checkpoint.Retention{IncludeRecent: true})
			return err
		}},
	)
	for _, f := range figures {
		report(f.name, seconds, figure{"ours", f.value})
	}
	return err
}
