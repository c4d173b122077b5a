package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dsh-rollback/proxy/checkpoint"
)

func init() { subcommands = append(subcommands, newDiffCommand) }

func newDiffCommand(global *globalOptions) *cobra.Command {
	var stat bool
	cmd := &cobra.Command{
		Use:   "diff FROM [TO] [-- PATH...]",
		Short: "Show what changed between two checkpoints, or since one",
		Long: `Show what changed from one checkpoint to another, or to the files as they are now.

To see what a turn did, give its BEFORE and AFTER ids from "list".`,
		Example: `  dsh-rollback diff k3v7q2ma 5xwd4hpe
  dsh-rollback diff k3v7q2ma --stat -- src`,
		Args: takes(func(cmd *cobra.Command, args []string) error {
			ids, _ := splitAtDash(cmd, args)
			return cobra.RangeArgs(1, 2)(cmd, ids)
		}),
	}
	cmd.Flags().BoolVar(&stat, "stat", false, "count the changed lines instead of showing them")
	workspaceCommand(global, cmd, func(ctx context.Context, in *invocation, args []string) error {
		return diffCheckpoints(ctx, in, args, stat)
	}).completeCheckpoints(2)
	return cmd
}

func splitAtDash(cmd *cobra.Command, args []string) (before, after []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

type fileDiff struct {
	Path   string            `json:"path"`
	Action checkpoint.Action `json:"action"`
	checkpoint.Diff
}

func diffCheckpoints(ctx context.Context, in *invocation, args []string, stat bool) error {
	workspace, err := in.workspace()
	if err != nil {
		return err
	}
	ids, paths := splitAtDash(in.cmd, args)
	filter, err := in.parsePaths(workspace, paths)
	if err != nil {
		return err
	}
	from, to, err := endsOfDiff(ctx, in, workspace, ids)
	if err != nil {
		return err
	}
	if err := filter.check(ctx, workspace, from.ID, to.ID); err != nil {
		return err
	}
	changes, err := workspace.Changes(ctx, from.ID, to.ID)
	if err != nil {
		return err
	}
	changes = slices.DeleteFunc(changes, func(change checkpoint.Change) bool { return !filter.passes(change) })
	files, err := diffFiles(ctx, in, workspace, changes, stat)
	if err != nil {
		return err
	}
	return in.show(map[string]any{"workspace": workspace.Dir(), "from": from.ID, "to": to.ID, "files": files}, func() { printDiff(in, files) })
}

func diffFiles(ctx context.Context, in *invocation, workspace *checkpoint.Workspace, changes []checkpoint.Change, stat bool) ([]fileDiff, error) {
	files := make([]fileDiff, len(changes))
	return files, in.during("Comparing files", func(p *progress) error {
		return workspace.DiffEach(ctx, changes, func(i int, diff checkpoint.Diff, err error) error {
			if err != nil {
				return fmt.Errorf("%s: %w", changes[i].Path, err)
			}
			if stat {
				diff.Hunks, diff.Truncated = []checkpoint.Hunk{}, false
			}
			files[i] = fileDiff{changes[i].Path, changes[i].Action, diff}
			p.countOf(i, len(changes))
			return nil
		})
	})
}

func endsOfDiff(ctx context.Context, in *invocation, workspace *checkpoint.Workspace, ids []string) (from, to checkpoint.Snapshot, err error) {
	if from, err = findCheckpoint(workspace, ids[0]); err != nil {
		return from, to, err
	}
	if len(ids) > 1 {
		if to, err = findCheckpoint(workspace, ids[1]); err != nil {
			err = fmt.Errorf(`%w. Paths go after "--"`, err)
		}
		return from, to, err
	}
	err = in.during("Reading files", func(p *progress) (err error) {
		to, err = workspace.Capture(ctx, p.count)
		return err
	})
	return from, to, err
}

var diffSummaries = map[string]string{
	"binary": "binary", "large": "too large to compare", "folder": "folder", "symlink": "symbolic link", "mode": "permissions only",
}

func printDiff(in *invocation, files []fileDiff) {
	// Windows' older consoles show colour codes as they are.
	coloured := isTerminal(in.cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == "" && runtime.GOOS != "windows"
	var added, removed int
	for _, file := range files {
		added, removed = added+file.Added, removed+file.Removed
		extent := diffSummaries[file.Summary]
		if extent == "" {
			extent = fmt.Sprintf("+%d -%d", file.Added, file.Removed)
		}
		in.line("%-6s  %s  (%s)", file.Action, file.Path, extent)
		for _, hunk := range file.Hunks {
			printHunk(in, hunk, coloured)
		}
		if file.Truncated {
			in.line("[cut short: the change is too long to show in full]")
		}
		if len(file.Hunks) > 0 {
			in.line("")
		}
	}
	in.line("%s changed, +%d -%d", counted(len(files), "file"), added, removed)
}

func printHunk(in *invocation, hunk checkpoint.Hunk, coloured bool) {
	in.line("@@ -%d +%d @@", hunk.OldStart, hunk.NewStart)
	for _, line := range hunk.Lines {
		switch text := plain(line); {
		case coloured && strings.HasPrefix(line, "+"):
			fmt.Fprintf(in.out, "\x1b[32m%s\x1b[m\n", text)
		case coloured && strings.HasPrefix(line, "-"):
			fmt.Fprintf(in.out, "\x1b[31m%s\x1b[m\n", text)
		default:
			fmt.Fprintln(in.out, text)
		}
	}
}
