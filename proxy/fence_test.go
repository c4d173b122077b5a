package proxy

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"dsh-rollback/inject"
)

func TestFenceComesBeforeEverything(t *testing.T) {
	var passed atomic.Int32
	e := startEdge(t, func(http.ResponseWriter, *http.Request) {}, func(config *Config) {
		config.Middleware = func(relay http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				passed.Add(1)
				relay.ServeHTTP(w, r)
			})
		}
	})
	_, port, _ := strings.Cut(e.host, ":")

	// The names are only header text. Every request goes to the proxy's own socket.
	for name, headers := range map[string][]string{
		"foreign origin":         {"Origin", "http://site.example"},
		"opaque origin":          {"Origin", "null"},
		"empty origin":           {"Origin", ""},
		"another local port":     {"Origin", e.upstream.URL},
		"another local name":     {"Origin", "http://localhost:" + port},
		"rebound host":           {"Host", "site.example:" + port, "Origin", "http://site.example:" + port},
		"rebound host, unmarked": {"Host", "site.example:" + port},
		"name like an address":   {"Host", "127.0.0.1.site.example"},
		"name under localhost":   {"Host", "site.localhost"},
		"any address":            {"Host", "0.0.0.0:" + port},
		"cross-site":             {"Sec-Fetch-Site", "cross-site"},
		"foreign WebSocket":      {"Origin", "http://site.example", "Connection", "Upgrade", "Upgrade", "websocket"},
	} {
		for _, path := range []string{"/", "/api/session.list", "/rollback/rpc", inject.ScriptPath} {
			if got := e.get(path, headers...); got.status != http.StatusForbidden || passed.Load() != 0 {
				t.Fatalf("%s, %s: got %+v", name, path, got)
			}
		}
	}

	for name, headers := range map[string][]string{
		"curl":       nil,
		"the page":   {"Origin", e.url, "Sec-Fetch-Site", "same-origin"},
		"localhost":  {"Host", "LocalHost:" + port, "Origin", "http://localhost:" + port},
		"IPv6":       {"Host", "[::1]:" + port, "Origin", "http://[::1]:" + port},
		"SSH tunnel": {"Host", "127.0.0.1:9", "Origin", "http://127.0.0.1:9"},
	} {
		if got := e.get("/api/x", headers...); got.status != http.StatusOK || passed.Swap(0) != 1 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestIsNotAForwardProxy(t *testing.T) {
	second := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a second server was reached") }))
	defer second.Close()
	target := second.Listener.Addr().String()
	e := startEdge(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) })

	for line, want := range map[string]int{
		"CONNECT " + target:          http.StatusForbidden,
		"GET http://" + target + "/": http.StatusForbidden,
		"GET //" + target + "/":      http.StatusTeapot, // an odd path on DSH
	} {
		if got, _ := e.raw(fmt.Sprintf("%s HTTP/1.1\r\nHost: %s\r\n\r\n", line, target)); got != want {
			t.Errorf("%s: got %d, want %d", line, got, want)
		}
	}
}

func TestOversizedHeadersAreRefused(t *testing.T) {
	e := startEdge(t, func(http.ResponseWriter, *http.Request) { t.Error("DSH was reached") })
	if got := e.get("/", "X-Large", strings.Repeat("x", http.DefaultMaxHeaderBytes+8192)); got.status != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("got %d", got.status)
	}
}

func TestHeadersThatNeverEndAreCutOff(t *testing.T) {
	usual := headerTimeout
	t.Cleanup(func() { headerTimeout = usual })
	headerTimeout = 50 * time.Millisecond
	e := startEdge(t, func(http.ResponseWriter, *http.Request) { t.Error("DSH was reached") })
	if _, err := io.ReadAll(e.write("GET / HTTP/1.1\r\nHost: " + e.host + "\r\n")); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the connection is still open")
	}
}

func TestListenRefusesAllButLoopback(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "192.0.2.1:0", "3081"} {
		if _, err := Listen(t.Context(), address); err == nil || !strings.Contains(err.Error(), "such as 127.0.0.1:3081") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
