package api_test

import (
	"context"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"dsh-rollback/proxy/dsh/dshtest"
)

// tap stands between the proxy and DSH, to make faults at chosen calls.
type tap struct {
	*httptest.Server

	mu      sync.Mutex
	hook    func(call string, forward func()) (answer bool)
	sockets []net.Conn
}

func newTap(t *testing.T, d *dshtest.DSH) *tap {
	t.Helper()
	tap := &tap{}
	target := &url.URL{Scheme: "http", Host: d.URL.Host}
	relay := &httputil.ReverseProxy{
		ErrorLog:     log.New(io.Discard, "", 0),
		Transport:    &http.Transport{DisableKeepAlives: true},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Del("Origin")
		},
	}
	tap.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tap.mu.Lock()
		hook := tap.hook
		tap.mu.Unlock()
		if r.Method != http.MethodPost {
			relay.ServeHTTP(w, r)
			return
		}
		// A call that the tap has forwarded runs to its end, even if the proxy dies.
		body, _ := io.ReadAll(r.Body)
		r = r.WithContext(context.WithoutCancel(r.Context()))
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		reply := httptest.NewRecorder()
		forward := func() { relay.ServeHTTP(reply, r) }
		if hook == nil {
			forward()
		} else if !hook(strings.ReplaceAll(strings.TrimPrefix(r.URL.Path, "/api/"), "/", "."), forward) {
			panic(http.ErrAbortHandler)
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes())
	}))
	tap.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			tap.mu.Lock()
			defer tap.mu.Unlock()
			tap.sockets = append(tap.sockets, conn)
		}
	}
	tap.Start()
	t.Cleanup(tap.Close)
	return tap
}

// intercept gives every call, named as in "session.fork", to hook. If hook
// returns false the connection is dropped, whether or not it called forward.
func (t *tap) intercept(hook func(call string, forward func()) (answer bool)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hook = hook
}

// at gives only the calls of one name to hook.
func (t *tap) at(name string, hook func(forward func()) (answer bool)) {
	t.intercept(func(call string, forward func()) bool {
		if call == name {
			return hook(forward)
		}
		forward()
		return true
	})
}

func (t *tap) dropSockets() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, socket := range t.sockets {
		_ = socket.Close()
	}
	t.sockets = nil
}
