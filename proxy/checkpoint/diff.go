package checkpoint

import (
	"context"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"dsh-rollback/proxy/checkpoint/linediff"
	"dsh-rollback/proxy/checkpoint/tree"
)

const (
	maxDiffSize = 4 << 20
	// sniffSize is how far git looks for the NUL that makes a file binary.
	sniffSize = 8000
)

// Hunk is a run of changed lines with their neighbours.
type Hunk = linediff.Hunk

// Diff shows one change.
type Diff struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Summary stands in for the lines: binary, large, folder, symlink or mode.
	Summary string `json:"summary,omitempty"`
	Hunks   []Hunk `json:"hunks"`
	// Truncated means that Hunks lacks lines, or the ends of long ones.
	Truncated bool `json:"truncated"`
}

// Diff compares the two states of one change.
func (w *Workspace) Diff(ctx context.Context, change Change) (diff Diff, err error) {
	err = w.DiffEach(ctx, []Change{change}, func(_ int, found Diff, err error) error {
		diff = found
		return err
	})
	return diff, err
}

// DiffEach compares many changes in parallel, and hands each outcome to visit,
// concurrently, until that fails.
func (w *Workspace) DiffEach(ctx context.Context, changes []Change, visit func(i int, diff Diff, err error) error) error {
	return w.Browse(ctx, func(content Content) error {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, change := range changes {
			group.Go(func() error {
				diff, err := content.diff(ctx, change)
				return visit(i, diff, err)
			})
		}
		return group.Wait()
	})
}

func (c Content) diff(ctx context.Context, change Change) (Diff, error) {
	diff := Diff{Summary: summarize(change.Old, change.New), Hunks: []Hunk{}}
	if err := ctx.Err(); err != nil || diff.Summary != "" {
		return diff, err
	}
	var texts [2]strings.Builder
	for i, entry := range []Entry{change.Old, change.New} {
		if entry.Kind != tree.File {
			continue
		}
		if err := c.Copy(&texts[i], entry); err != nil {
			return Diff{}, err
		}
	}
	before, after := texts[0].String(), texts[1].String()
	if isBinary(before) || isBinary(after) {
		diff.Summary = "binary"
		return diff, nil
	}
	lines := linediff.Compare(before, after)
	return Diff{Added: lines.Added, Removed: lines.Removed, Hunks: append(diff.Hunks, lines.Hunks...), Truncated: lines.Truncated}, nil
}

func summarize(before, after Entry) string {
	switch {
	case before.Kind == after.Kind && (before.Kind == tree.Folder || before.Hash == after.Hash):
		return "mode"
	case before.Kind == tree.Folder || after.Kind == tree.Folder:
		return "folder"
	case before.Kind == tree.Symlink || after.Kind == tree.Symlink:
		return "symlink"
	case max(before.Size, after.Size) > maxDiffSize:
		return "large"
	}
	return ""
}

func isBinary(text string) bool { return strings.Contains(text[:min(len(text), sniffSize)], "\x00") }
