package proxy

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/elazarl/goproxy"
)

// smallBody is the size up to which a request goes upstream in one piece.
const smallBody = 64 << 10

// relay passes requests to DSH. It turns goproxy, a forward proxy, into a reverse one.
type relay struct {
	upstream url.URL // scheme and host only
	origin   string
	client   Client
	log      *slog.Logger
	forward  *goproxy.ProxyHttpServer
	down     atomic.Bool
}

func newRelay(config Config) *relay {
	rl := &relay{
		upstream: url.URL{Scheme: config.Upstream.Scheme, Host: config.Upstream.Host},
		client:   config.Client,
		log:      config.Log,
		forward:  goproxy.NewProxyHttpServer(),
	}
	rl.origin = rl.upstream.String()
	rl.forward.Tr = newTransport()
	rl.forward.ConnectDial = nil
	rl.forward.KeepHeader = true // rewriteRequestHeaders does that job, and keeps Accept-Encoding
	// goproxy warns about every WebSocket that ends.
	rl.forward.Logger = slog.NewLogLogger(rl.log.Handler(), slog.LevelDebug)
	// A round tripper, not a response handler: goproxy drops Content-Length when a handler replaces the body.
	roundTripper := goproxy.RoundTripperFunc(rl.roundTrip)
	rl.forward.OnRequest().DoFunc(func(r *http.Request, ctx *goproxy.ProxyCtx) (*http.Request, *http.Response) {
		ctx.RoundTripper = roundTripper
		return r, nil
	})
	return rl
}

func (rl *relay) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	out := r.Clone(r.Context())
	out.URL.Scheme, out.URL.Host = rl.upstream.Scheme, rl.upstream.Host
	out.Close = false
	rl.rewriteRequestHeaders(out)

	switch {
	case r.ContentLength == 0:
		out.Body = nil
	case r.ContentLength > 0 && r.ContentLength <= smallBody:
		// The transport sends a body that is in memory in the same write as the headers.
		body := make([]byte, r.ContentLength)
		if _, err := io.ReadFull(r.Body, body); err != nil {
			http.Error(w, "dsh-rollback: the request body is incomplete", http.StatusBadRequest)
			return
		}
		out.Body = io.NopCloser(bytes.NewReader(body))
	default:
		// Otherwise the server closes the request body when the reply starts, the
		// transport's last read of it fails, and the reply is cut short.
		control := http.NewResponseController(w)
		_ = control.EnableFullDuplex()
		defer func() {
			// DSH may refuse an upload early. Deliver that, then wait for the
			// transport's read: none may outlast the handler.
			_ = control.Flush()
			_ = r.Body.Close()
		}()
	}

	rl.forward.ServeHTTP(relayWriter{w, r.Context()}, out)
}

// roundTrip always has a reply: DSH's, or one that explains why there is none.
func (rl *relay) roundTrip(r *http.Request, _ *goproxy.ProxyCtx) (*http.Response, error) {
	browserHost := r.Host
	r.Host = rl.upstream.Host
	resp, err := rl.forward.Tr.RoundTrip(r)
	if err != nil {
		rl.logFailure(r, err)
		return rl.downReply(r), nil
	}
	if rl.down.CompareAndSwap(true, false) {
		rl.log.Info("DSH answers again", "upstream", rl.origin)
	}
	if resp.StatusCode == http.StatusSwitchingProtocols {
		return resp, nil
	}
	rl.rewriteResponseHeaders(resp.Header, browserHost)
	if isIndex(r) {
		if resp.StatusCode == http.StatusUnauthorized && wantsPage(r) {
			_ = resp.Body.Close()
			return rl.signInReply(r, browserHost), nil
		}
		if err := rl.injectClient(resp); err != nil {
			rl.log.Warn("serving DSH's page as it is, without rollback", "reason", err)
		}
	}
	if isPluginEvents(r, resp) {
		rl.rewritePluginEvents(r.Context(), resp)
	}
	resp.Body = replyBody{resp.Body}
	return resp, nil
}

// logFailure reports an outage once, and a dropped request by its path alone: the query may hold the token.
func (rl *relay) logFailure(r *http.Request, err error) {
	switch failure, ok := errors.AsType[*net.OpError](err); {
	case r.Context().Err() != nil: // the browser left
	case !ok || failure.Op != "dial":
		rl.log.Warn("DSH dropped a request", "path", r.URL.Path, "error", err)
	case !rl.down.Swap(true):
		rl.log.Warn("DSH does not answer", "upstream", rl.origin, "error", err)
	}
}
