package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"dsh-rollback/proxy/checkpoint/gitrefs"
)

func init() { subcommands = append(subcommands, newForgetCommand) }

func newForgetCommand(global *globalOptions) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "forget",
		Short: "Remove all checkpoints and git refs of a workspace",
		Long: `Remove all checkpoints, rescue copies and git refs of the workspace that you are in.

This cannot be undone, so it asks first. The workspace's own files and DSH's
conversations stay. Exit status: 0 done, 1 failed, 2 not confirmed.`,
		Args: takes(cobra.NoArgs),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask; only in the workspace's top folder, or with -C naming it")
	workspaceCommand(global, cmd, func(ctx context.Context, in *invocation, _ []string) error { return forgetWorkspace(ctx, in, yes) })
	return cmd
}

func forgetWorkspace(ctx context.Context, in *invocation, yes bool) error {
	workspace, err := in.workspace()
	if err != nil {
		return err
	}
	usage, err := workspace.Usage()
	if err != nil {
		return err
	}
	refs, err := gitrefs.List(workspace, time.Time{})
	if err != nil {
		return err
	}
	what := fmt.Sprintf("%s (%s) and %s of %s", counted(usage.Snapshots, "checkpoint"), sized(usage.Bytes), counted(len(refs), "git ref"), workspace.Dir())
	// Otherwise a script that ran twice would go on to forget the workspace around this one.
	if folder, _ := in.folder(); !yes || folder != workspace.Dir() {
		if err := in.confirm("this removes "+what+" for good", "--yes -C "+shellWord(workspace.Dir())); err != nil {
			return err
		}
	}
	err = in.during("Removing", func(*progress) error {
		return in.store.WithRoom(func() error {
			// The refs go first: without the store's entry they could not be found again.
			if err := gitrefs.Remove(ctx, workspace); err != nil {
				return err
			}
			return workspace.Remove(ctx)
		})
	})
	if err != nil {
		return err
	}
	return in.show(map[string]any{"workspace": workspace.Dir(), "snapshots": usage.Snapshots, "freedBytes": usage.Bytes, "gitRefs": len(refs)},
		func() { in.line("Removed %s.", what) })
}
