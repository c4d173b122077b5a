package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"dsh-rollback/proxy/checkpoint"
)

func init() { subcommands = append(subcommands, newVerifyCommand) }

func newVerifyCommand(global *globalOptions) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check that every checkpoint can be restored",
		Long: `Read all that is stored, for all workspaces or the one given, and check it.

Exit status: 0 sound, 1 failed, 3 damage was found.`,
		Args: takes(cobra.NoArgs),
	}
	workspaceCommand(global, cmd, verifyStore)
	return cmd
}

type workspaceHealth struct {
	Workspace string `json:"workspace"`
	OK        bool   `json:"ok"`
	// Error says why the workspace could not be checked.
	Error string `json:"error,omitempty"`
	checkpoint.VerifyReport
}

func verifyStore(ctx context.Context, in *invocation, _ []string) error {
	workspaces, err := in.workspaces()
	if err != nil {
		return err
	}
	rows := make([]workspaceHealth, len(workspaces))
	var failures error
	for i, workspace := range workspaces {
		row := &rows[i]
		err := in.during(fmt.Sprintf("Verifying workspace %d of %d", i+1, len(rows)), func(p *progress) (err error) {
			row.VerifyReport, err = workspace.Verify(ctx, p.countOf)
			return err
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
		row.Workspace, row.OK = workspace.Dir(), err == nil && row.VerifyReport.OK()
		if err != nil {
			row.Error, failures = err.Error(), errors.New("some checkpoints could not be checked")
		}
	}
	if slices.ContainsFunc(rows, func(row workspaceHealth) bool { return !row.VerifyReport.OK() }) {
		failures = fmt.Errorf("%w. Checkpoints that are not listed as broken can still be restored", errDamaged)
	}
	return errors.Join(failures, in.show(map[string]any{"ok": failures == nil, "workspaces": rows}, func() {
		for _, row := range rows {
			row.print(in)
		}
		in.line("Checked %s.", counted(len(rows), "workspace"))
	}))
}

func (h workspaceHealth) print(in *invocation) {
	switch {
	case h.Error != "":
		in.line("FAILED   %s: %s", h.Workspace, h.Error)
	case h.OK:
		in.line("ok       %s: %s, %s", h.Workspace, counted(h.Snapshots, "checkpoint"), counted(h.Objects, "object"))
	default:
		in.line("DAMAGED  %s: %s, %s", h.Workspace, counted(h.DamagedObjects, "bad object"), counted(h.DamagedRecords, "bad record"))
		for _, id := range h.Broken {
			in.line("         broken: %s", shortID(id))
		}
	}
}
