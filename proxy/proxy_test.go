package proxy

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"dsh-rollback/inject"
)

const (
	patience = 30 * time.Second
	graph    = `{"rev":"1","entries":[{"id":"shell","url":"/plugins/shell/client.js","rev":"1"}]}`
	dshPage  = `<!doctype html><html><head><script>window.__DSH_BOOT__ = ` + graph + `</script></head><body>DSH</body></html>`
)

// edge is a running proxy in front of an upstream that the test supplies.
type edge struct {
	t        *testing.T
	url      string
	host     string
	upstream *httptest.Server
	client   *http.Client
	logs     *logBuffer
	stop     func()
}

func startEdge(t *testing.T, upstream http.HandlerFunc, adjust ...func(*Config)) *edge {
	t.Helper()
	e := &edge{t: t, upstream: httptest.NewServer(upstream), logs: &logBuffer{}}
	t.Cleanup(e.upstream.Close)
	target, _ := url.Parse(e.upstream.URL + "/?token=SECRET")
	client, err := inject.New(fstest.MapFS{"client.js": {Data: []byte("ourClient()")}})
	must(t, err)
	config := Config{Upstream: target, Client: client, Log: slog.New(slog.NewTextHandler(e.logs, &slog.HandlerOptions{Level: slog.LevelDebug}))}
	for _, change := range adjust {
		change(&config)
	}

	listener, err := Listen(t.Context(), "127.0.0.1:0")
	must(t, err)
	e.host = listener.Addr().String()
	e.url = "http://" + e.host
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- Serve(ctx, listener, New(config), config.Log) }()
	e.client = &http.Client{
		Transport:     &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 16},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	e.stop = sync.OnceFunc(func() {
		e.client.CloseIdleConnections()
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
		if logs := e.logs.String(); strings.Contains(logs, "SECRET") || strings.Contains(logs, "panic") {
			t.Errorf("the log holds a secret or a panic:\n%s", logs)
		}
	})
	t.Cleanup(e.stop)
	return e
}

// open sends a request with the given header names and values, and leaves the reply's body to the caller.
func (e *edge) open(method, path string, body io.Reader, headers ...string) *http.Response {
	e.t.Helper()
	ctx, cancel := context.WithTimeout(e.t.Context(), patience)
	e.t.Cleanup(cancel)
	request, err := http.NewRequestWithContext(ctx, method, e.url+path, body)
	must(e.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	resp, err := e.client.Do(request)
	must(e.t, err)
	return resp
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (e *edge) do(method, path string, body io.Reader, headers ...string) reply {
	e.t.Helper()
	resp := e.open(method, path, body, headers...)
	defer resp.Body.Close()
	content, err := io.ReadAll(resp.Body)
	must(e.t, err)
	return reply{resp.StatusCode, resp.Header, string(content)}
}

func (e *edge) get(path string, headers ...string) reply {
	e.t.Helper()
	return e.do(http.MethodGet, path, nil, headers...)
}

// write sends bytes that net/http's client would not.
func (e *edge) write(request string) net.Conn {
	e.t.Helper()
	conn, err := net.Dial("tcp", e.host)
	must(e.t, err)
	e.t.Cleanup(func() { _ = conn.Close() })
	must(e.t, conn.SetDeadline(time.Now().Add(patience)))
	_, err = io.WriteString(conn, request)
	must(e.t, err)
	return conn
}

// raw writes a request, and returns the status and what follows the headers.
func (e *edge) raw(request string) (int, *bufio.Reader) {
	e.t.Helper()
	rest := bufio.NewReader(e.write(request))
	resp, err := http.ReadResponse(rest, nil)
	must(e.t, err)
	defer resp.Body.Close()
	return resp.StatusCode, rest
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", what)
		}
	}
}

func send(w http.ResponseWriter, contentType, body string) {
	w.Header().Set("Content-Type", contentType)
	_, _ = io.WriteString(w, body)
}

func flush(w http.ResponseWriter) { _ = http.NewResponseController(w).Flush() }

func TestScriptIsServedAndRevalidated(t *testing.T) {
	e := startEdge(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("DSH was asked for %s", r.URL) })
	first := e.get(inject.ScriptPath + "?rev=old")
	if !strings.Contains(first.body, "ourClient()") || first.header.Get("Cache-Control") != "no-cache" {
		t.Errorf("got %+v", first)
	}
	if again := e.get(inject.ScriptPath, "If-None-Match", first.header.Get("ETag")); again.status != http.StatusNotModified {
		t.Errorf("got %+v", again)
	}
	if post := e.do(http.MethodPost, inject.ScriptPath, nil); post.status != http.StatusMethodNotAllowed {
		t.Errorf("got %+v", post)
	}
}
