// Command demo shows dsh-rollback in front of the real DSH, with a throw-away
// home, a sample workspace and a scripted model. Run it with `make demo`.
// Its arguments go to dsh-rollback.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/pkg/browser"

	"dsh-rollback/cmd/internal/drive"
	"dsh-rollback/proxy/dsh/dshtest"
)

const instructions = `
dsh-rollback: %s

Open the session in the sidebar. It has three turns, and each changed files in
  %s
Edit a prompt, roll back to an answer or withdraw a turn, and watch those files.
The model is a script: whatever you type, it adds it to the to-do list.
A line such as "run: rm style.css" makes it run that command instead.

Ctrl+C stops the demo and removes all of it.
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, proxyFlags []string, out io.Writer) error {
	dir, err := os.MkdirTemp("", "dsh-rollback-demo-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary, err := drive.Build(ctx, dir)
	if err != nil {
		return err
	}
	workspace := filepath.Join(dir, "todo-app")
	if err := createWorkspace(ctx, workspace); err != nil {
		return err
	}

	d, err := dshtest.Start(dshtest.Options{Script: addToDo, Stderr: os.Stderr})
	if err != nil {
		return err
	}
	defer d.Close()
	cmd := drive.ProxyCommand(binary, d.URL.String(), d.Home, proxyFlags...)
	cmd.Stderr = os.Stderr
	proxy, err := drive.Start(cmd)
	if err != nil {
		return err
	}
	defer proxy.Stop()
	if err := startSession(ctx, drive.Page{URL: proxy.URL, DSH: d}, workspace); err != nil {
		return err
	}

	fmt.Fprintf(out, instructions, proxy.URL, workspace)
	if !slices.Contains(proxyFlags, "--no-open") {
		go func() { _ = browser.OpenURL(proxy.URL) }() // the address is printed in any case
	}
	<-ctx.Done()
	return nil
}

func startSession(ctx context.Context, page drive.Page, workspace string) error {
	sessionID, err := page.DSH.NewSession(workspace)
	if err != nil {
		return err
	}
	for _, prompt := range []string{"Plan the launch party", "Order 40 dumplings / 订四十个饺子", "Cancel everything"} {
		if err := page.Turn(ctx, sessionID, prompt); err != nil {
			return err
		}
	}
	return nil
}
