// Package proxy is the HTTP edge: it fences off foreign callers, relays the
// rest to DSH, and adds our client to DSH's page on the way back.
package proxy

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"dsh-rollback/inject"
)

// Client is the browser code that the proxy adds to DSH's page.
type Client interface {
	// Page returns DSH's index with the client added, or an error for a page that it does not know.
	Page(html []byte) ([]byte, error)
	// Graph does the same for a bare boot graph.
	Graph(graphJSON []byte) ([]byte, error)
	Script() []byte
	// Rev changes whenever Script does.
	Rev() string
}

// Config describes a proxy.
type Config struct {
	// Upstream is DSH. Only its scheme and host are used, so a login token in it is never lent.
	Upstream *url.URL
	Client   Client
	// Middleware, if set, sees each request after the fence and before the relay,
	// with the browser's own Host and Origin.
	Middleware func(relay http.Handler) http.Handler
	Log        *slog.Logger
}

// New returns the proxy's handler.
func New(config Config) http.Handler {
	var next http.Handler = newRelay(config)
	if config.Middleware != nil {
		next = config.Middleware(next)
	}
	// No ServeMux: it would redirect paths that DSH serves as they are.
	return fence(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == inject.ScriptPath {
			serveScript(w, r, config.Client)
			return
		}
		next.ServeHTTP(w, r)
	}))
}

func serveScript(w http.ResponseWriter, r *http.Request, client Client) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
		return
	}
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	// DSH's hot reload fetches the same URL again, so the browser must revalidate.
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", `"`+client.Rev()+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(client.Script()))
}
