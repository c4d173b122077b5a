package proxy

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"dsh-rollback/inject"
)

func TestWhileDSHIsDown(t *testing.T) {
	e := startEdge(t, servePage("", dshPage))
	e.upstream.Close()

	page := e.get("/?token=SECRET", "Accept", "text/html", "Cookie", "c=SECRET")
	for _, want := range []string{"DSH is not running", "DSH 未运行", e.upstream.URL, "location.reload()"} {
		if page.status != http.StatusBadGateway || !strings.Contains(page.body, want) || strings.Contains(page.body, "SECRET") {
			t.Fatalf("want %q in %+v", want, page)
		}
	}
	if call := e.do(http.MethodPost, "/api/x", strings.NewReader("{}")); call.status != http.StatusBadGateway || strings.Contains(call.body, "<") {
		t.Errorf("a call got %+v", call)
	}
	if count := strings.Count(e.logs.String(), "does not answer"); count != 1 {
		t.Errorf("the outage was logged %d times", count)
	}

	listener, err := net.Listen("tcp", e.upstream.Listener.Addr().String())
	must(t, err)
	restarted := &httptest.Server{Listener: listener, Config: &http.Server{Handler: servePage("", dshPage)}}
	restarted.Start()
	defer restarted.Close()
	if got := e.get("/"); !strings.Contains(got.body, inject.ScriptPath) {
		t.Errorf("after the restart: %+v", got)
	}
}

func TestDroppedRequestIsNoOutage(t *testing.T) {
	e := startEdge(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	got := e.get("/api/x?token=SECRET")
	logs := e.logs.String()
	if got.status != http.StatusBadGateway || !strings.Contains(logs, "path=/api/x") || strings.Contains(logs, "does not answer") {
		t.Errorf("got %+v and the log %q", got, logs)
	}
}

// withLogin has DSH's login from 0.1.2 on: a token buys a cookie that holds only under the same Host.
func withLogin(w http.ResponseWriter, r *http.Request) {
	switch cookie := "auth=SECRET@" + r.Host; {
	case r.URL.Query().Get("token") == "SECRET":
		w.Header().Set("Set-Cookie", cookie)
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case r.Header.Get("Cookie") != cookie:
		http.Error(w, "unauthorized", http.StatusUnauthorized)
	case r.URL.Path == "/api/socket":
		echoSocket(w, r)
	default:
		send(w, "text/html", dshPage)
	}
}

func TestLoginWorksThroughTheProxy(t *testing.T) {
	e := startEdge(t, withLogin)
	cookie := e.get("/?token=SECRET", "Accept", "text/html").header.Get("Set-Cookie")
	if want := "auth=SECRET@" + e.upstream.Listener.Addr().String(); cookie != want {
		t.Fatalf("got the cookie %q, not the one that DSH gives directly, %q", cookie, want)
	}
	if page := e.get("/", "Cookie", cookie); !strings.Contains(page.body, inject.ScriptPath) {
		t.Errorf("got %+v", page)
	}
	socket, err := e.dial(cookie)
	must(t, err)
	defer socket.CloseNow()

	// The proxy knows the token and has seen the cookie, and lends neither.
	if call := e.get("/api/x"); call.status != http.StatusUnauthorized || call.body != "unauthorized\n" {
		t.Errorf("a stranger's call got %+v", call)
	}
	if _, err := e.dial(""); err == nil {
		t.Error("a stranger got a socket")
	}
	page := e.get("/", "Accept", "text/html")
	if page.status != http.StatusUnauthorized || !strings.Contains(page.body, "Sign in to DSH") || !strings.Contains(page.body, "登录") || strings.Contains(page.body, "SECRET") {
		t.Errorf("a stranger's browser got %+v", page)
	}
}

func TestBrowserIsSentToTheNameThatHasDSHsCookie(t *testing.T) {
	for dshName, browserName := range map[string]string{"127.0.0.1": "localhost", "localhost": "127.0.0.1"} {
		e := startEdge(t, withLogin, func(config *Config) { config.Upstream.Host = dshName + ":" + config.Upstream.Port() })
		_, port, _ := strings.Cut(e.host, ":")
		got := e.get("/", "Accept", "text/html", "Host", browserName+":"+port)
		if want := "http://" + dshName + ":" + port + "/"; got.status != http.StatusFound || got.header.Get("Location") != want {
			t.Errorf("want a redirect to %s, got %+v", want, got)
		}
		if got := e.get("/", "Accept", "text/html", "Host", dshName+":"+port); got.status != http.StatusUnauthorized {
			t.Errorf("the redirect does not end: %+v", got)
		}
	}
}
