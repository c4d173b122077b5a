package proxy

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"dsh-rollback/inject"
)

func gzipped(text string) string {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return zipped.String()
}

func servePage(encoding, page string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("ETag", `"dsh"`)
		if encoding != "" {
			w.Header().Set("Content-Encoding", encoding)
		}
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(page))
	}
}

func TestIndexGetsTheClient(t *testing.T) {
	for encoding, page := range map[string]string{"": dshPage, "gzip": gzipped(dshPage)} {
		e := startEdge(t, servePage(encoding, page))
		for _, path := range []string{"/", "/index.html?x=1", "/some/route"} {
			got := e.get(path, "Accept", "text/html", "Accept-Encoding", "gzip, br", "If-None-Match", `"dsh"`)
			if !strings.Contains(got.body, inject.ScriptPath) || !strings.Contains(got.body, "<body>DSH</body>") ||
				got.header.Get("Content-Length") != strconv.Itoa(len(got.body)) || got.header.Get("Content-Encoding")+got.header.Get("ETag") != "" {
				t.Errorf("%s as %q: got %+v", path, encoding, got)
			}
		}
		if download := e.get("/api/export", "Accept", "text/html"); download.body != page {
			t.Errorf("a download became %q", download.body)
		}
	}
}

func TestUnknownPagePassesUntouched(t *testing.T) {
	for name, c := range map[string]struct{ encoding, page string }{
		"another program": {"", "<P>Not DSH"},
		"gzipped":         {"gzip", gzipped("<P>Not DSH")},
		"damaged gzip":    {"gzip", gzipped(dshPage)[:40]},
		"other encoding":  {"br", "\x1b\x03\x00"},
		"too large":       {"", dshPage + strings.Repeat(" ", maxIndex+4096)},
	} {
		e := startEdge(t, servePage(c.encoding, c.page))
		got := e.get("/")
		if got.body != c.page || got.header.Get("Content-Encoding") != c.encoding || !strings.Contains(e.logs.String(), "without rollback") {
			t.Errorf("%s: got %d bytes with %v, and the log %q", name, len(got.body), got.header, e.logs)
		}
	}
}
