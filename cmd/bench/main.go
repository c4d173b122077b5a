// Command bench measures dsh-rollback beside its peers, in one run, and prints
// medians and ratios. Run it from the checkout: make bench [ARGS="group ..."].
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"dsh-rollback/cmd/internal/drive"
)

// A group is a set of rows that share their set-up.
type group struct {
	about string
	run   func(ctx context.Context, b *bench) error
}

// groups holds each group by name. A group's file adds its own.
var groups = map[string]group{}

// bench is what a group works with.
type bench struct {
	dir string // an empty folder, removed afterwards
}

func main() {
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: bench [flags] [group ...]\n\nWith no group, all of them run:")
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			fmt.Fprintf(os.Stderr, "  %-12s %s\n", name, groups[name].about)
		}
		flag.PrintDefaults()
	}
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, names []string) error {
	known := slices.Sorted(maps.Keys(groups))
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("no group %q; there are %v", name, known)
		}
	}
	if len(names) == 0 {
		names = known
	}
	fmt.Printf("%s/%s, %d cores, %s. Medians; (n×) is a peer's figure over ours.\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	var failures []error
	for _, name := range names {
		fmt.Printf("\n%s: %s\n", name, groups[name].about)
		if err := runGroup(ctx, groups[name]); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	return errors.Join(failures...)
}

func runGroup(ctx context.Context, g group) error {
	dir, err := os.MkdirTemp("", "dsh-rollback-bench-")
	if err != nil {
		return err
	}
	return errors.Join(g.run(ctx, &bench{dir: dir}), os.RemoveAll(dir))
}

// binary builds dsh-rollback as it is shipped, and returns its path.
func (b *bench) binary(ctx context.Context) (string, error) {
	return drive.Build(ctx, b.dir)
}
