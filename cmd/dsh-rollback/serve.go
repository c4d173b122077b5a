package main

import (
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
var openBrowser = browser.OpenURL

type serveOptions struct {
	listen   string
	noOpen   bool
	dshFlags []string
}

func (o *serveOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.listen, "listen", "127.0.0.1:3081", "loopback `address` to serve on; port 0 picks a free one")
	cmd.Flags().BoolVar(&o.noOpen, "no-open", false, "do not open the browser")
}

// serve runs the proxy until the command's context ends.
func serve(cmd *cobra.Command, global *globalOptions, options serveOptions) error {
	ctx := cmd.Context()
	log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	config := backendConfig{Log: log}
	var err error
	if config.DSHHome, err = global.dshHome(); err != nil {
		return err
	}
	if config.StateDir, err = global.stateDir(); err != nil {
		return err
	}

	listener, err := proxy.Listen(ctx, options.listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()
	if err := os.MkdirAll(config.StateDir, 0o700); err != nil {
		return fmt.Errorf("--state-dir: %w", err)
	}

	if config.Upstream, _, err = global.upstream(); err != nil {
		return err
	}

	client, err := inject.New(assets.Files)
	if err != nil {
		return err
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

// browserURL is the address for the user to open. With DSH's token in it, it signs the browser in.
func browserURL(listening net.Addr, upstream *url.URL) string {
	address := url.URL{Scheme: "http", Host: listening.String()}
	if token := upstream.Query().Get("token"); token != "" {
		address.Path = "/"
		address.RawQuery = url.Values{"token": {token}}.Encode()
	}
	return address.String()
}
