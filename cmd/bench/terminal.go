package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/gitrefs"
	"dsh-rollback/proxy/dsh/dshtest"
)

func init() {
	groups["terminal"] = group{"git mode, and each terminal command through the real binary", benchTerminal}
}

// terminalBench is a git repository with a history of published turns.
type terminalBench struct {
	treeBench
	binary string
	dsh    *dshtest.DSH    // for doctor
	turn   checkpoint.Span // the latest
}

func benchTerminal(ctx context.Context, b *bench) error {
	binary, err := b.binary(ctx)
	if err != nil {
		return err
	}
	host, err := dshtest.Start(dshtest.Options{})
	if err != nil {
		return err
	}
	defer host.Close()
	for i, size := range []struct {
		fill              func(context.Context, string) error
		turns, workspaces int
	}{
		// Small, usual, and then ten times the usual turns and workspaces, and files.
		{fromGo("src/net"), 10, 1}, {fromLinux("Documentation"), 100, 10}, {fromLinux("Documentation"), 1000, 100}, {fromLinux(""), 100, 10},
	} {
		dir := filepath.Join(b.dir, fmt.Sprint(i))
		e := &engine{state: filepath.Join(dir, "state"), dir: filepath.Join(dir, "workspace")}
		if err := errors.Join(os.MkdirAll(e.dir, 0o700), size.fill(ctx, e.dir), e.open()); err != nil {
			return err
		}
		t := &terminalBench{treeBench: treeBench{ours: e}, binary: binary, dsh: host}
		if err := t.addWorkspaces(ctx, size.workspaces-1); err != nil {
			return err
		}
		if err := errors.Join(t.run(ctx, size.turns, size.workspaces), e.store.Close()); err != nil {
			return err
		}
	}
	return nil
}

// addWorkspaces gives the store other, empty workspaces.
func (t *terminalBench) addWorkspaces(ctx context.Context, count int) error {
	for i := range count {
		dir := fmt.Sprint(t.ours.dir, i)
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
		workspace, err := t.ours.store.Workspace(dir)
		if err == nil {
			_, err = workspace.Capture(ctx, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *terminalBench) run(ctx context.Context, turns, workspaces int) (err error) {
	if t.sources, err = sourceFiles(t.ours.dir); err != nil {
		return err
	}
	if err := errors.Join(t.gitCommand(ctx, "init", "-q")(), t.gitCommand(ctx, "add", "-A")(), t.gitCommand(ctx, "commit", "-qm", "start")()); err != nil {
		return err
	}
	if err := t.ours.capture(ctx); err != nil {
		return err
	}
	fmt.Printf(" %d files, %d turns, %d workspaces\n", t.ours.latest.Files, turns, workspaces)
	publish := func() error { return gitrefs.Commit(ctx, t.ours.Workspace, t.turn, 1) }
	oneFile := func() error { return t.record(ctx, 1) }
	if err := compare("git commit of the first turn", 1, subject{"ours", oneFile, publish}); err != nil {
		return err
	}
	first := t.turn
	for range turns - 1 {
		if err := errors.Join(oneFile(), publish()); err != nil {
			return err
		}
	}
	handEdit := func() error { return errors.Join(t.edit(1), t.ours.capture(ctx), oneFile()) }
	userCommit := func() error {
		return errors.Join(t.gitCommand(ctx, "commit", "-qam", "mine")(), t.ours.capture(ctx), oneFile())
	}
	many := min(5000, len(t.sources))
	err = errors.Join(
		compare("git commit of a turn", 5, subject{"ours", oneFile, publish}, subject{"git stash create", nil, t.gitCommand(ctx, "stash", "create")}),
		compare("git commit after a hand edit", 5, subject{"ours", handEdit, publish}),
		compare("git commit after HEAD moved", 3, subject{"ours", userCommit, publish}),
		compare(fmt.Sprintf("git commit of %d files", many), 1, subject{"ours", func() error { return t.record(ctx, many) }, publish}),
		compare("git commit after that and a hand edit", 3, subject{"ours", handEdit, publish}),
	)
	return errors.Join(err, t.commands(ctx, first, many))
}

// record makes a turn that edits some files.
func (t *terminalBench) record(ctx context.Context, files int) (err error) {
	e := t.ours
	t.turn = e.nextSpan()
	t.turn.Before, t.turn.Turn, t.turn.Label = e.latest.ID, e.spans, "Make the change that we spoke of"
	if err := t.edit(files); err != nil {
		return err
	}
	if e.latest, err = e.Capture(ctx, nil); err != nil {
		return err
	}
	t.turn.After, t.turn.Ended = e.latest.ID, time.Now()
	return e.PutSpan(t.turn)
}

func (t *terminalBench) commands(ctx context.Context, first checkpoint.Span, many int) error {
	oldest, before, after := string(first.Before), string(t.turn.Before), string(t.turn.After)
	command := func(name string, args ...string) func() error {
		return func() error {
			_, err := execute(ctx, nil, t.binary, append([]string{name}, args...)...)
			return err
		}
	}
	inWorkspace := func(name string, args ...string) func() error {
		return command(name, append([]string{"--state-dir", t.ours.state, "-C", t.ours.dir}, args...)...)
	}
	restore := func(id string) func() error { return inWorkspace("restore", "--force", id) }
	var rescue string
	restoreToUndo := func() error {
		err := restore(after)()
		output, failure := execute(ctx, nil, t.binary, "restore", "--state-dir", t.ours.state, "-C", t.ours.dir, "--force", "--json", before)
		rescue = gjson.Get(output, "rescue").Str
		return errors.Join(err, failure)
	}
	if err := t.ours.store.Close(); err != nil { // as the proxy does when it is idle
		return err
	}
	for _, row := range []struct {
		rounds int
		subject
	}{
		{5, subject{"--version", nil, command("--version")}},
		{5, subject{"list", nil, inWorkspace("list")}},
		{5, subject{"list -n 10", nil, inWorkspace("list", "-n", "10")}},
		{5, subject{"complete an id", nil, command("__complete", "diff", "--state-dir", t.ours.state, "-C", t.ours.dir, "")}},
		{5, subject{"diff of a turn", nil, inWorkspace("diff", before, after)}},
		{5, subject{"diff against now", nil, inWorkspace("diff", before)}},
		{3, subject{fmt.Sprintf("diff of %d files", many), nil, inWorkspace("diff", oldest, after)}},
		{5, subject{"restore --dry-run", nil, inWorkspace("restore", "--dry-run", before)}},
		{5, subject{"restore of 1 file", restore(after), restore(before)}},
		{3, subject{"restore --undo of 1 file", restoreToUndo, func() error { return inWorkspace("restore", "--force", "--undo", rescue)() }}},
		{1, subject{fmt.Sprintf("restore of %d files", many), restore(after), restore(oldest)}},
		{5, subject{"usage", nil, command("usage", "--state-dir", t.ours.state)}},
		{3, subject{"doctor", nil, command("doctor", "--state-dir", t.ours.state, "--upstream", t.dsh.URL.String())}},
		{1, subject{"verify", nil, command("verify", "--state-dir", t.ours.state)}},
		{5, subject{"prune with nothing to drop", nil, command("prune", "--state-dir", t.ours.state)}},
		{1, subject{"prune of the older turns", nil, func() error {
			return command("prune", "--state-dir", t.ours.state, "--include-recent", "--max-age", time.Since(t.turn.Started).String())()
		}}},
		{1, subject{"forget", nil, inWorkspace("forget", "--yes")}},
	} {
		if err := compare(row.name, row.rounds, subject{"ours", row.prepare, row.work}); err != nil {
			return err
		}
	}
	return nil
}

func (t *terminalBench) gitCommand(ctx context.Context, args ...string) func() error {
	usual := []string{"-C", t.ours.dir, "-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.auto=0", "-c", "commit.gpgSign=false"}
	return func() error {
		_, err := execute(ctx, nil, "git", append(usual, args...)...)
		return err
	}
}
