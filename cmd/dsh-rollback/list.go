package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/gitrefs"
)

const timeLayout = "2006-01-02 15:04:05"

func init() { subcommands = append(subcommands, newListCommand) }

func newListCommand(global *globalOptions) *cobra.Command {
	var last uint
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List a workspace's checkpoints",
		Long: `List the turns and restores of the workspace that you are in, oldest first.

Each has a checkpoint from before it and one from after it. The one from before
a restore is its rescue copy. Give these ids to "diff" and "restore".`,
		Args: takes(cobra.NoArgs),
	}
	cmd.Flags().UintVarP(&last, "last", "n", 0, "list only the latest `N`")
	workspaceCommand(global, cmd, func(_ context.Context, in *invocation, _ []string) error { return listCheckpoints(in, last) })
	return cmd
}

type listedSpan struct {
	Kind      checkpoint.Kind `json:"kind"`
	Session   string          `json:"session,omitempty"`
	Turn      int             `json:"turn,omitempty"`
	Label     string          `json:"label"`
	Started   time.Time       `json:"started"`
	Ended     time.Time       `json:"ended,omitzero"`
	Before    checkpoint.ID   `json:"before"`
	After     checkpoint.ID   `json:"after,omitempty"`
	Changed   int             `json:"changed"`
	Late      bool            `json:"late"`
	GitRef    string          `json:"gitRef,omitempty"`
	GitCommit string          `json:"gitCommit,omitempty"`

	name string
}

func listCheckpoints(in *invocation, last uint) error {
	workspace, err := in.workspace()
	if err != nil {
		return err
	}
	spans, err := workspace.Spans()
	if err != nil {
		return err
	}
	var since time.Time
	if last > 0 && last < uint(len(spans)) {
		spans = spans[len(spans)-int(last):]
		since = spans[0].Started
	}
	commits, err := gitrefs.List(workspace, since)
	if err != nil { // A broken repository is when checkpoints are needed most.
		fmt.Fprintln(in.cmd.ErrOrStderr(), "dsh-rollback: warning:", plainError{err})
	}
	rows := make([]listedSpan, len(spans))
	for i, span := range spans {
		rows[i] = listedSpan{
			Kind: span.Kind, Session: span.Session, Turn: span.Turn, Label: span.Label, Started: span.Started, Ended: span.Ended,
			Before: span.Before, After: span.After, Changed: span.Changed, Late: span.Late, name: spanName(span),
		}
		if ref := gitrefs.RefName(workspace, span); commits[ref] != "" {
			rows[i].GitRef, rows[i].GitCommit = ref, commits[ref]
		}
	}
	return in.show(map[string]any{"workspace": workspace.Dir(), "checkpoints": rows}, func() {
		in.line("Workspace %s", workspace.Dir())
		printSpans(in, rows)
	})
}

func printSpans(in *invocation, rows []listedSpan) {
	if len(rows) == 0 {
		in.line("No turn has been recorded here yet.")
		return
	}
	// Free text comes last, where its width cannot upset the columns.
	const layout = "%-19s  %-8s  %-8s  %5v  %-10.10s  %-8.8s  %-10s  %s"
	in.line(layout, "TIME", "BEFORE", "AFTER", "FILES", "COMMIT", "SESSION", "WHAT", "PROMPT")
	for _, row := range rows {
		label := oneLine(row.Label)
		if row.Kind == checkpoint.KindRestore {
			label += " (rescue copy: " + shortID(row.Before) + ")"
		}
		if row.Late {
			label = "(late) " + label
		}
		in.line(layout, row.Started.Local().Format(timeLayout), shortID(row.Before), cmp.Or(shortID(row.After), "(open)"), row.Changed,
			cmp.Or(row.GitCommit, "-"), cmp.Or(strings.TrimPrefix(row.Session, "session-"), "-"), row.name, label)
	}
}
