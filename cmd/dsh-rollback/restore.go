package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"dsh-rollback/proxy/checkpoint"
)

func init() { subcommands = append(subcommands, newRestoreCommand) }

type restoreOptions struct{ dryRun, undo, force bool }

func newRestoreCommand(global *globalOptions) *cobra.Command {
	var options restoreOptions
	cmd := &cobra.Command{
		Use:   "restore CHECKPOINT [PATH...]",
		Short: "Put a workspace's files back as they were at a checkpoint",
		Long: `Put the workspace's files, or some of them, back as they were at a checkpoint.

A rescue copy is taken first, and either all the files change or none. The
command that takes the restore back is printed. Conversations are left alone.

It asks first while a turn is open in the workspace. Exit status: 0 done,
1 failed, 2 not confirmed, 3 the checkpoint is damaged.`,
		Example: `  dsh-rollback restore k3v7q2ma --dry-run
  dsh-rollback restore k3v7q2ma src/app.js
  dsh-rollback restore --undo 5xwd4hpe`,
		Args: takes(cobra.MinimumNArgs(1)),
	}
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "list what would change, and change nothing")
	cmd.Flags().BoolVar(&options.undo, "undo", false, "take back only what the restore with this rescue copy changed")
	cmd.Flags().BoolVar(&options.force, "force", false, "do not ask, even while a turn is open")
	workspaceCommand(global, cmd, func(ctx context.Context, in *invocation, args []string) error {
		return restoreCheckpoint(ctx, in, args, options)
	}).completeCheckpoints(1)
	return cmd
}

func restoreCheckpoint(ctx context.Context, in *invocation, args []string, options restoreOptions) error {
	workspace, err := in.workspace()
	if err != nil {
		return err
	}
	target, err := findCheckpoint(workspace, args[0])
	if err != nil {
		return err
	}
	filter, err := in.parsePaths(workspace, args[1:])
	if err != nil {
		return err
	}
	plan, err := planRestore(ctx, in, workspace, target.ID, options.undo)
	if err != nil {
		return err
	}
	if err := filter.check(ctx, workspace, target.ID, plan.Current); err != nil {
		return err
	}
	files := slices.DeleteFunc(slices.Clone(plan.Files), func(file checkpoint.PlannedFile) bool {
		return file.Origin == checkpoint.OriginOutside || !filter.passes(file.Change)
	})
	report := newRestoreReport(workspace, target, plan, files, filter)
	if report.Warnings, err = restoreWarnings(in.store, workspace, files); err != nil {
		return err
	}
	if report.DryRun = options.dryRun; !options.dryRun && len(files) > 0 {
		if plan.AtOnce = len(report.Warnings) == 0 || options.force; !plan.AtOnce {
			if err := in.confirm(strings.Join(report.Warnings, ", and "), "--force"); err != nil {
				return err
			}
		}
		if report.Rescue, err = applyRestore(ctx, in, workspace, plan, report, options.undo); err != nil {
			return err
		}
		report.Undo = undoCommand(in.cmd, report.Rescue)
	}
	return in.show(report, func() { report.print(in) })
}

func planRestore(ctx context.Context, in *invocation, workspace *checkpoint.Workspace, id checkpoint.ID, undo bool) (plan *checkpoint.Plan, err error) {
	if _, err := os.Stat(workspace.Dir()); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is gone: create the folder, and restore into it", workspace.Dir())
	}
	interval := checkpoint.Interval{From: id}
	if undo {
		spans, err := workspace.Spans()
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(spans, func(span checkpoint.Span) bool { return span.Kind == checkpoint.KindRestore && span.Before == id })
		if i < 0 {
			return nil, fmt.Errorf("%s is not the rescue copy of a restore. Leave out --undo to go back to it", shortID(id))
		}
		interval.To = spans[i].After
	}
	err = in.during("Reading files", func(*progress) (err error) {
		plan, err = workspace.Plan(ctx, checkpoint.PlanRequest{Undo: []checkpoint.Interval{interval}})
		return err
	})
	return plan, err
}

// restoreWarnings lists what the user may not expect. A turn in a folder inside
// or around the workspace can write the same files.
func restoreWarnings(store *checkpoint.Store, workspace *checkpoint.Workspace, files []checkpoint.PlannedFile) ([]string, error) {
	warnings := []string{}
	workspaces, err := store.Workspaces()
	if err != nil {
		return nil, err
	}
	for _, other := range workspaces {
		_, around := below(other.Dir(), workspace.Dir())
		if _, inside := below(workspace.Dir(), other.Dir()); !inside && !around {
			continue
		}
		spans, err := other.Spans()
		if err != nil {
			return nil, err
		}
		for _, span := range slices.Backward(spans) {
			if span.After == "" {
				warnings = append(warnings, fmt.Sprintf("an agent may still be at work in %s (%s began at %s and has no recorded end)",
					other.Dir(), spanName(span), span.Started.Local().Format(timeLayout)))
				break
			}
		}
	}
	editedSince := slices.DeleteFunc(slices.Clone(files), func(file checkpoint.PlannedFile) bool { return file.Origin != checkpoint.OriginBoth })
	if len(editedSince) > 0 {
		warnings = append(warnings, fmt.Sprintf("this overwrites later changes to %s, such as %s", counted(len(editedSince), "file"), editedSince[0].Path))
	}
	return warnings, nil
}

func applyRestore(ctx context.Context, in *invocation, workspace *checkpoint.Workspace, plan *checkpoint.Plan, report restoreReport, undo bool) (rescue checkpoint.ID, err error) {
	span := checkpoint.Span{Key: uuid.NewString(), Label: "to " + shortID(report.Checkpoint) + ", from the terminal"}
	if undo {
		span.Label = "undo " + span.Label
	}
	paths := make([]string, len(report.Files))
	for i, file := range report.Files {
		paths[i] = file.Path
	}
	err = in.during("Restoring "+counted(len(paths), "file"), func(*progress) (err error) {
		span, err = workspace.Restore(ctx, plan, paths, span)
		return err
	})
	if errors.Is(err, checkpoint.ErrStale) {
		err = fmt.Errorf("%w. Nothing was changed: try again", err)
	}
	return span.Before, err
}
