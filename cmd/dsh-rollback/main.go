// Command dsh-rollback is a loopback proxy in front of DeepSeek Harness that
// adds edit, rollback, withdraw and an outline to its page.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second Ctrl+C ends the program at once.
	context.AfterFunc(ctx, stop)
	if err := newRootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "dsh-rollback: error:", err)
		os.Exit(1)
	}
}
