package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"dsh-rollback/cmd/internal/drive"
	"dsh-rollback/proxy/dsh/dshtest"
)

func init() {
	groups["page"] = group{"loading the real DSH page in Chromium", benchPageLoad}
}

//go:embed page_load.mjs
var pageLoadScript string

func benchPageLoad(ctx context.Context, b *bench) error {
	const rounds = "15"
	binary, err := b.binary(ctx)
	if err != nil {
		return err
	}
	d, err := dshtest.Start(dshtest.Options{})
	if err != nil {
		return err
	}
	defer d.Close()
	workspace := filepath.Join(b.dir, "shown-in-the-sidebar")
	if err := os.Mkdir(workspace, 0o700); err != nil {
		return err
	}
	if _, err := d.NewSession(workspace); err != nil {
		return err
	}
	proxy, err := drive.Start(drive.ProxyCommand(binary, d.URL.String(), d.Home))
	if err != nil {
		return err
	}
	defer proxy.Stop()

	node := exec.CommandContext(ctx, "node", "--input-type=module", "--eval", pageLoadScript,
		rounds, filepath.Base(workspace), proxy.URL, d.URL.String())
	node.Dir, node.Stderr = "assets", os.Stderr
	output, err := node.Output()
	if err != nil {
		return fmt.Errorf("node: %w", err)
	}
	var samples [2][]float64
	if err := json.Unmarshal(output, &samples); err != nil {
		return err
	}
	report("until the sidebar is filled", seconds, figure{"ours", median(samples[0])}, figure{"direct", median(samples[1])})
	return nil
}
