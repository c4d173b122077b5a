package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"dsh-rollback/proxy/checkpoint"
)

// memoryProbe makes this program checkpoint a folder and print its own memory,
// so that nothing else in the run counts.
const memoryProbe = "BENCH_MEMORY_OF"

func init() {
	if dir := os.Getenv(memoryProbe); dir != "" {
		if err := probeMemory(context.Background(), dir); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

func probeMemory(ctx context.Context, dir string) error {
	e := &engine{state: filepath.Join(filepath.Dir(dir), "memory"), dir: dir}
	if err := e.open(); err != nil {
		return err
	}
	if err := errors.Join(e.capture(ctx), e.capture(ctx)); err != nil {
		return err
	}
	time.Sleep(checkpoint.IdleRelease + 2*time.Second)
	status, err := os.ReadFile("/proc/self/status")
	fmt.Print(string(status))
	return err
}

// memory needs Linux, and runs only where it is telling: it waits for the engine to idle.
func (t *treeBench) memory(ctx context.Context) error {
	usage, err := t.ours.Usage()
	if err != nil || !t.isLarge() && usage.Bytes < int64(t.ours.latest.Files)<<18 {
		return err
	}
	status, err := execute(ctx, []string{memoryProbe + "=" + t.ours.dir}, os.Args[0])
	rows := map[string]string{"VmHWM": "memory, peak of a first checkpoint", "VmRSS": "memory, idle afterwards"}
	for line := range strings.Lines(status) {
		if name, value, _ := strings.Cut(line, ":"); rows[name] != "" {
			size, err := humanize.ParseBytes(strings.Replace(strings.TrimSpace(value), "kB", "KiB", 1))
			if err != nil {
				return err
			}
			report(rows[name], byteSize, figure{"ours", float64(size)})
		}
	}
	return err
}
