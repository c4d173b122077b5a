package main

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
)

// backendConfig is what the rewind side of the proxy needs to know.
type backendConfig struct {
	Upstream *url.URL // with the login token, if there is one
	StateDir string
	DSHHome  string
	Log      *slog.Logger
}

// startBackend returns the middleware that answers our endpoints and holds
// prompts, and a function that ends its background work.
func startBackend(context.Context, backendConfig) (wrap func(relay http.Handler) http.Handler, stop func(), err error) {
	return func(relay http.Handler) http.Handler { return relay }, func() {}, nil
}
