package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"dsh-rollback/proxy/checkpoint"
)

func init() { subcommands = append(subcommands, newUsageCommand) }

func newUsageCommand(global *globalOptions) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "usage",
		Aliases: []string{"du"},
		Short:   "Show the disk use of each workspace's checkpoints",
		Args:    takes(cobra.NoArgs),
	}
	workspaceCommand(global, cmd, showUsage)
	return cmd
}

type workspaceUsage struct {
	Workspace string `json:"workspace"`
	// Gone means that the folder no longer exists.
	Gone bool `json:"gone"`
	checkpoint.Usage
}

func showUsage(_ context.Context, in *invocation, _ []string) error {
	workspaces, err := in.workspaces()
	if err != nil {
		return err
	}
	rows := make([]workspaceUsage, len(workspaces))
	var total int64
	err = in.during("Measuring", func(p *progress) error {
		for i, workspace := range workspaces {
			usage, err := workspace.Usage()
			if err != nil {
				return fmt.Errorf("%s: %w", workspace.Dir(), err)
			}
			_, err = os.Stat(workspace.Dir())
			rows[i] = workspaceUsage{workspace.Dir(), errors.Is(err, fs.ErrNotExist), usage}
			total += usage.Bytes
			p.countOf(i, len(workspaces))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return in.show(map[string]any{"workspaces": rows, "bytes": total}, func() {
		const layout = "%9s  %11v  %s"
		in.line(layout, "SIZE", "CHECKPOINTS", "WORKSPACE")
		for _, row := range rows {
			if row.Gone {
				row.Workspace += "  (gone)"
			}
			in.line(layout, sized(row.Bytes), row.Snapshots, row.Workspace)
		}
		in.line(layout, sized(total), "", "in all")
	})
}
