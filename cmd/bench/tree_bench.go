package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var chosenTrees = flag.String("trees", "tiny,medium,go,linux,binaries,dsh", "the `trees` of the checkpoint and workspace groups")

// treeBench has one workspace, which ours and the peers checkpoint in turn.
type treeBench struct {
	ours    *engine
	git     shadowGit
	links   *hardLinks
	sources []string
	edits   int
}

// eachTree runs rows on a fresh copy of each chosen tree.
func (b *bench) eachTree(ctx context.Context, rows func(*treeBench) error) error {
	var failures []error
	for name := range strings.SplitSeq(*chosenTrees, ",") {
		i := slices.IndexFunc(sampleTrees, func(sample sampleTree) bool { return sample.name == name })
		if i < 0 {
			return fmt.Errorf("no tree %q", name)
		}
		fmt.Printf(" %s: %s\n", name, sampleTrees[i].about)
		dir := filepath.Join(b.dir, name)
		t, err := newTreeBench(ctx, sampleTrees[i], dir)
		if err == nil {
			err = rows(t)
		}
		if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	return errors.Join(failures...)
}

func newTreeBench(ctx context.Context, sample sampleTree, dir string) (t *treeBench, err error) {
	workspace := filepath.Join(dir, "workspace")
	t = &treeBench{
		ours:  &engine{state: filepath.Join(dir, "state"), dir: workspace},
		git:   shadowGit{filepath.Join(dir, "git"), workspace},
		links: &hardLinks{dir: filepath.Join(dir, "links"), workspace: workspace},
	}
	if err := errors.Join(os.MkdirAll(workspace, 0o700), sample.fill(ctx, workspace)); err != nil {
		return nil, err
	}
	t.sources, err = sourceFiles(workspace)
	return t, err
}

// edit appends a line to n files spread over the tree.
func (t *treeBench) edit(n int) error {
	t.edits++
	for i := range n {
		file, err := os.OpenFile(t.sources[(t.edits*7919+i*len(t.sources)/n)%len(t.sources)], os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(file, "// edit", t.edits)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// quiet writes out what earlier rounds left in memory, so that no subject pays for another's.
func quiet(ctx context.Context) error {
	_, err := execute(ctx, nil, "sync")
	return err
}
