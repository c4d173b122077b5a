package proxy

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestRequestReachesDSHAsItsOwn(t *testing.T) {
	seen := make(chan *http.Request, 1)
	e := startEdge(t, func(_ http.ResponseWriter, r *http.Request) { seen <- r })
	const target = "/plugins//a%2Fb/??a/client.js,b/client.js;x&rev=1"
	e.get(target, "Origin", e.url, "Cookie", "c=1", "User-Agent", "", "Accept-Encoding", "br",
		"Connection", "X-Hop", "X-Hop", "1", "Proxy-Authorization", "x", "Upgrade", "h2c")
	r := <-seen
	want := http.Header{"Origin": {e.upstream.URL}, "Cookie": {"c=1"}, "Accept-Encoding": {"br"}}
	if r.RequestURI != target || "http://"+r.Host != e.upstream.URL || fmt.Sprint(r.Header) != fmt.Sprint(want) {
		t.Errorf("DSH got %s at %s with %v", r.RequestURI, r.Host, r.Header)
	}
}

func TestReplyComesBackUnchanged(t *testing.T) {
	e := startEdge(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Content-Type"] = nil
		w.Header().Set("Keep-Alive", "timeout=5")
		w.Header().Set("ETag", `"1"`)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader("<html>0123456789"))
	})
	whole := e.get("/file")
	if whole.header.Get("Content-Length") != "16" || whole.header["Content-Type"] != nil || whole.header["Keep-Alive"] != nil {
		t.Errorf("GET: %+v", whole)
	}
	if head := e.do(http.MethodHead, "/file", nil); head.header.Get("Content-Length") != "16" {
		t.Errorf("HEAD: %+v", head)
	}
	if part := e.get("/file", "Range", "bytes=6-8"); part.status != http.StatusPartialContent || part.body != "012" {
		t.Errorf("Range: %+v", part)
	}
	if cached := e.get("/file", "If-None-Match", `"1"`); cached.status != http.StatusNotModified {
		t.Errorf("If-None-Match: %+v", cached)
	}
}

func TestEncodingCookiesAndTrailersPassThrough(t *testing.T) {
	e := startEdge(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Set-Cookie"] = []string{"a=1; HttpOnly", "b=2"}
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Trailer", "X-Sum")
		send(w, "application/json", gzipped("{}"))
		w.Header().Set("X-Sum", "1")
	})
	resp := e.open(http.MethodGet, "/api/x", nil, "Accept-Encoding", "gzip")
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	must(t, err)
	if string(body) != gzipped("{}") || resp.Header.Get("Content-Encoding") != "gzip" || len(resp.Cookies()) != 2 || resp.Trailer.Get("X-Sum") != "1" {
		t.Errorf("got %q with %v and %v", body, resp.Header, resp.Trailer)
	}
}

func TestRedirectsStayOnTheProxy(t *testing.T) {
	e := startEdge(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.Header.Get("X-To"))
		w.WriteHeader(http.StatusSeeOther)
	})
	for location, want := range map[string]string{
		e.upstream.URL + "/a?b=%20#c": e.url + "/a?b=%20#c",
		"./":                          "./",
		"https://site.example/login":  "https://site.example/login",
	} {
		if got := e.get("/x", "X-To", location).header.Get("Location"); got != want {
			t.Errorf("%s became %s", location, got)
		}
	}
}

func TestStreamsAreNotHeldBack(t *testing.T) {
	for _, contentType := range []string{"text/event-stream", "application/x-ndjson"} {
		proceed, cancelled := make(chan bool), make(chan bool)
		e := startEdge(t, func(w http.ResponseWriter, r *http.Request) {
			send(w, contentType, "")
			flush(w)
			<-proceed
			send(w, contentType, "first")
			flush(w)
			<-r.Context().Done()
			close(cancelled)
		})
		resp := e.open(http.MethodGet, "/stream", nil)
		close(proceed)
		_, err := io.ReadFull(resp.Body, make([]byte, len("first")))
		must(t, err)
		must(t, resp.Body.Close())
		<-cancelled
	}
}

// The status must arrive too: a browser that gets no byte sends the request again, even a prompt.
func TestBrokenReplyDoesNotLookComplete(t *testing.T) {
	for _, c := range []struct{ path, contentType, length, body string }{
		{"/api/chunked", "application/json", "", "half"},
		{"/api/only-headers", "application/json", "", ""},
		{"/api/sized", "application/json", "8", "half"},
		{"/plugins/events", "text/event-stream", "", "half"},
		{"/", "text/html", "", "half"},
	} {
		t.Run(c.path, func(t *testing.T) {
			e := startEdge(t, func(w http.ResponseWriter, _ *http.Request) {
				if c.length != "" {
					w.Header().Set("Content-Length", c.length)
				}
				send(w, c.contentType, c.body)
				flush(w)
				panic(http.ErrAbortHandler)
			})
			resp := e.open(http.MethodGet, c.path, nil)
			defer resp.Body.Close()
			if body, err := io.ReadAll(resp.Body); err == nil {
				t.Errorf("%q ended cleanly", body)
			}
		})
	}
}

func TestChunkedReplyThatIsWholeGoesOutInOnePiece(t *testing.T) {
	e := startEdge(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Transfer-Encoding", "chunked")
		send(w, "application/json", "{}")
	})
	// The server knows the length only of a reply that was never flushed.
	if got := e.get("/api/x"); got.body != "{}" || got.header.Get("Content-Length") != "2" {
		t.Errorf("got %+v", got)
	}
}

func TestCallerWhoLeavesCancelsDSHsWork(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	cancelled := make(chan bool)
	e := startEdge(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		leave()
		<-r.Context().Done()
		close(cancelled)
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url+"/api/x", strings.NewReader("{}"))
	must(t, err)
	if resp, err := e.client.Do(request); err == nil {
		t.Errorf("got %s, %v", resp.Status, resp.Body.Close())
	}
	<-cancelled
	if e.stop(); strings.Contains(e.logs.String(), "WARN") {
		t.Errorf("DSH was blamed: %s", e.logs)
	}
}

func TestLargeUploadIsStreamed(t *testing.T) {
	const size = 160 << 20
	e := startEdge(t, func(w http.ResponseWriter, r *http.Request) {
		sum := sha256.New()
		n, _ := io.Copy(sum, r.Body)
		fmt.Fprintf(w, "%d %x", n, sum.Sum(nil))
	})
	block := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(block)
	text, sum := string(block), sha256.New()
	var blocks []io.Reader
	for range size / len(block) {
		blocks = append(blocks, strings.NewReader(text))
		sum.Write(block)
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, e.url+"/api/upload", io.MultiReader(blocks...))
	must(t, err)
	request.ContentLength = size

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	resp, err := e.client.Do(request)
	must(t, err)
	defer resp.Body.Close()
	got, _ := io.ReadAll(resp.Body)
	runtime.ReadMemStats(&after)
	if want := fmt.Sprintf("%d %x", size, sum.Sum(nil)); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/8 {
		t.Errorf("the upload allocated %d bytes", allocated)
	}
}

func TestEarlyRefusalOfAnUploadArrives(t *testing.T) {
	e := startEdge(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Connection", "close")
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	})
	request := "POST /api/upload HTTP/1.1\r\nHost: " + e.host + "\r\nContent-Length: 999999999\r\n\r\n" + strings.Repeat("x", 8192)
	if status, _ := e.raw(request); status != http.StatusRequestEntityTooLarge {
		t.Errorf("got %d", status)
	}
}

func TestReplyMayStartBeforeTheUploadEnds(t *testing.T) {
	e := startEdge(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex()
		flush(w)
		_, _ = io.Copy(w, r.Body)
	})
	upload, writer := io.Pipe()
	defer time.AfterFunc(patience, func() { writer.CloseWithError(io.ErrNoProgress) }).Stop()
	go fmt.Fprint(writer, "first ")
	resp := e.open(http.MethodPost, "/api/echo", upload)
	defer resp.Body.Close()
	fmt.Fprint(writer, "second")
	must(t, writer.Close())
	if body, err := io.ReadAll(resp.Body); err != nil || len(body) != len("first second") {
		t.Errorf("got %q, %v", body, err)
	}
}
