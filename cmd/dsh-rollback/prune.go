package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/gitrefs"
)

const day = 24 * time.Hour

func init() { subcommands = append(subcommands, newPruneCommand) }

func newPruneCommand(global *globalOptions) *cobra.Command {
	var age, size string
	var retention checkpoint.Retention
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Drop old checkpoints, in all workspaces",
		Long: `Drop the oldest checkpoints of all workspaces, and their git refs.

The proxy does this by itself, with the default limits. The last hour's
checkpoints stay whatever the limits, unless you add --include-recent.`,
		Example: `  dsh-rollback prune --max-age 7d --max-size 2GiB`,
		Args:    takes(cobra.NoArgs),
		PreRunE: func(*cobra.Command, []string) (err error) {
			if retention.MaxAge, err = parseAge(age); err == nil {
				retention.MaxBytes, err = parseSize(size)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&age, "max-age", fmt.Sprintf("%dd", checkpoint.DefaultMaxAge/day), "drop what is older than this `age`, such as 7d or 12h")
	cmd.Flags().StringVar(&size, "max-size", sized(checkpoint.DefaultMaxBytes), "drop the oldest until the store is below this `size`, such as 500MiB")
	cmd.Flags().BoolVar(&retention.IncludeRecent, "include-recent", false, "apply the limits to the last hour too")
	cobra.CheckErr(errors.Join(
		cmd.RegisterFlagCompletionFunc("max-age", cobra.NoFileCompletions), cmd.RegisterFlagCompletionFunc("max-size", cobra.NoFileCompletions)))
	storeCommand(global, cmd, func(ctx context.Context, in *invocation, _ []string) error { return pruneStore(ctx, in, retention) })
	return cmd
}

// parseAge, like parseSize, never returns zero, which Retention takes for its default.
func parseAge(text string) (time.Duration, error) {
	age, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		age = time.Duration(days) * day
	}
	if err != nil || age < 0 {
		return 0, fmt.Errorf("--max-age %q is not an age such as 7d or 12h", text)
	}
	return max(age, 1), nil
}

// parseSize insists on a unit: a bare 5, meant as gigabytes, would drop everything.
func parseSize(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || size > math.MaxInt64 || size > 0 && strings.TrimLeft(text, "0123456789., ") == "" {
		return 0, fmt.Errorf("--max-size %q is not a size such as 500MiB or 2GiB", text)
	}
	return max(int64(size), 1), nil
}

func pruneStore(ctx context.Context, in *invocation, retention checkpoint.Retention) error {
	var report checkpoint.PruneReport
	// What could be pruned is reported, even if some workspace failed.
	err := in.during("Pruning", func(*progress) (err error) {
		report, err = in.store.Prune(ctx, retention)
		return errors.Join(err, in.store.WithRoom(func() error { return gitrefs.Prune(ctx, in.store) }))
	})
	return errors.Join(err, in.show(report, func() {
		in.line("Dropped %s and freed %s. The store now takes %s.", counted(report.Snapshots, "checkpoint"), sized(report.Freed), sized(report.Remaining))
		if report.Remaining > retention.MaxBytes && !retention.IncludeRecent {
			in.line("That is above --max-size. To drop the last hour's checkpoints too, add --include-recent.")
		}
	}))
}
