package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

func init() {
	groups["page"] = group{"loading the real DSH page in Chromium", benchPageLoad}
}

//go:embed page_load.mjs
var pageLoadScript string

func benchPageLoad(ctx context.Context, b *bench) error {
	const rounds = "20"
	page, err := b.startFronted(ctx)
	if err != nil {
		return err
	}
	defer page.stop()
	workspace := filepath.Join(b.dir, "shown-in-the-sidebar")
	if err := os.Mkdir(workspace, 0o700); err != nil {
		return err
	}
	if _, err := page.DSH.NewSession(workspace); err != nil {
		return err
	}

	node := exec.CommandContext(ctx, "node", "--input-type=module", "--eval", pageLoadScript,
		rounds, filepath.Base(workspace), page.URL, page.DSH.URL.String())
	node.Dir, node.Stderr = "assets", os.Stderr
	output, err := node.Output()
	if err != nil {
		return fmt.Errorf("node: %w", err)
	}
	var samples [2][]float64
	if err := json.Unmarshal(output, &samples); err != nil {
		return err
	}
	ours, direct := samples[0], samples[1]
	report("until the sidebar is filled", seconds, figure{"ours", median(ours)}, figure{"direct", median(direct)})
	report("the same, in the faster half of loads", seconds, figure{"ours", lowerQuartile(ours)}, figure{"direct", lowerQuartile(direct)})
	return nil
}

// lowerQuartile is steadier than the median, as the machine's other work only ever adds time.
func lowerQuartile(samples []float64) float64 {
	return slices.Sorted(slices.Values(samples))[len(samples)/4]
}
