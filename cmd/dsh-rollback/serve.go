package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"dsh-rollback/assets"
	"dsh-rollback/inject"
	"dsh-rollback/proxy"
)

// openBrowser is replaced by tests.
var openBrowser = func(address string) error {
	// An opener's output can quote the address, token and all.
	browser.Stdout, browser.Stderr = nil, nil
	return browser.OpenURL(address)
}

type serveOptions struct {
	listen    string
	noOpen    bool
	devClient string
	dshFlags  []string
}

func (o *serveOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.listen, "listen", "127.0.0.1:3081", "loopback `address` to serve on; port 0 picks a free one")
	cmd.Flags().BoolVar(&o.noOpen, "no-open", false, "do not open the browser")
	cmd.Flags().StringVar(&o.devClient, "dev-client", "", "for developers: serve and hot-reload the client from a checkout's assets `folder`")
}

// serve runs the proxy until the command's context ends.
func serve(cmd *cobra.Command, global *globalOptions, options serveOptions) error {
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))

	// What can fail quickly comes before DSH's slow start.
	listener, err := proxy.Listen(ctx, options.listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()
	config := backendConfig{Log: log}
	if config.Upstream, err = findUpstream(ctx, global, listener.Addr()); err != nil {
		return err
	}
	if config.DSHHome, config.StateDir, err = prepareFolders(global); err != nil {
		return err
	}
	client, err := loadClient(ctx, options.devClient, log)
	if err != nil {
		return err
	}

	if config.Upstream != nil {
		warnAboutUpstream(log, config.Upstream, options.dshFlags)
	} else {
		process, err := startDSH(ctx, options.dshFlags, config.DSHHome, cmd.ErrOrStderr(), log)
		if err != nil {
			return err
		}
		defer func() {
			cancel() // first, so that DSH's end is not reported as a fault
			process.Stop()
		}()
		config.Upstream = process.URL
	}

	backend, stopBackend, err := startBackend(ctx, config)
	if err != nil {
		return err
	}
	defer stopBackend()
	handler := proxy.New(proxy.Config{Upstream: config.Upstream, Client: client, Middleware: backend, Log: log})

	address := browserURL(listener.Addr(), config.Upstream)
	fmt.Fprintln(cmd.OutOrStdout(), "dsh-rollback:", address)
	if !options.noOpen {
		// Some openers return only when the browser exits.
		go func() {
			if err := openBrowser(address); err != nil {
				log.Warn("cannot open a browser: open the address above yourself", "error", err)
			}
		}()
	}
	return proxy.Serve(ctx, listener, handler, log)
}

func prepareFolders(global *globalOptions) (dshHome, stateDir string, err error) {
	if dshHome, err = global.dshHome(); err != nil {
		return "", "", err
	}
	if stateDir, err = global.stateDir(); err != nil {
		return "", "", err
	}
	if err := os.MkdirAll(stateDir, 0o700); err != nil {
		return "", "", fmt.Errorf("--state-dir: %w", err)
	}
	return dshHome, stateDir, nil
}

func loadClient(ctx context.Context, devDir string, log *slog.Logger) (proxy.Client, error) {
	if devDir != "" {
		return proxy.WatchClient(ctx, devDir, log)
	}
	return inject.New(assets.Files)
}

// browserURL is the address for the user to open. With DSH's token in it, it signs the browser in.
func browserURL(listening net.Addr, upstream *url.URL) string {
	address := url.URL{Scheme: "http", Host: listening.String()}
	if token := upstream.Query().Get("token"); token != "" {
		address.Path = "/"
		address.RawQuery = url.Values{"token": {token}}.Encode()
	}
	return address.String()
}
