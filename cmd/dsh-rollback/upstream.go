package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/url"
	"os/exec"
	"strconv"
	"strings"

	"dsh-rollback/proxy"
	"dsh-rollback/proxy/dsh/launch"
)

// findUpstream returns the address of a DSH that someone else runs, or nil if
// we must start one. A named DSH need not be up yet: the page waits for it.
func findUpstream(ctx context.Context, global *globalOptions, listening net.Addr) (*url.URL, error) {
	address, named, err := global.upstream()
	switch {
	case err != nil:
		return nil, err
	case named && isOurs(address, listening):
		return nil, fmt.Errorf("the upstream %s is the proxy's own address; give DSH's", address.Host)
	case named, !isOurs(address, listening) && launch.Answers(ctx, address):
		return address, nil
	}
	return nil, nil
}

func isOurs(address *url.URL, listening net.Addr) bool {
	socket, ok := listening.(*net.TCPAddr)
	if !ok || address.Port() != strconv.Itoa(socket.Port) {
		return false
	}
	ip := net.ParseIP(address.Hostname())
	return strings.EqualFold(address.Hostname(), "localhost") || ip.IsUnspecified() || ip.Equal(socket.IP)
}

// warnAboutUpstream says what the user may not expect of a DSH that we did not start.
func warnAboutUpstream(log *slog.Logger, address *url.URL, dshFlags []string) {
	if len(dshFlags) > 0 {
		log.Warn("the flags after -- have no effect: using a DSH that was started elsewhere", "upstream", address.Host)
	}
	if !proxy.IsLoopback(address.Hostname()) {
		log.Warn("checkpoints are of this machine's files, so DSH must run here too", "upstream", address.Host)
	}
}

// startDSH runs `dsh web`. The caller must stop it.
func startDSH(ctx context.Context, flags []string, home string, output io.Writer, log *slog.Logger) (*launch.Process, error) {
	log.Info("starting dsh web")
	process, err := launch.Start(ctx, launch.Options{Args: flags, Home: home, Stderr: output})
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("no DSH answers at %s, and there is no dsh on PATH.\n"+
			`Install it with "npm install -g @deepseek-ai/dsh", or give a running one's URL to --upstream`, defaultUpstream)
	}
	if err != nil {
		return nil, err
	}
	go func() {
		if err := process.Wait(); ctx.Err() == nil {
			log.Error("dsh web has ended; the page reconnects once it is started again",
				"command", "dsh web --no-open --port "+process.URL.Port(), "error", err)
		}
	}()
	return process, nil
}
