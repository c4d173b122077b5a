package proxy

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// maxIndex bounds the page that is read into memory. DSH's is about 20 KB.
const maxIndex = 8 << 20

// isIndex reports whether r may be answered with DSH's page. Up to 0.1.1 DSH
// serves it for every unknown path.
func isIndex(r *http.Request) bool {
	path := r.URL.Path
	return r.Method == http.MethodGet &&
		(path == "/" || path == "/index.html" || wantsPage(r) && !strings.HasPrefix(path, "/api/"))
}

func wantsPage(r *http.Request) bool {
	return r.Method == http.MethodGet && strings.HasPrefix(r.Header.Get("Accept"), "text/html")
}

// askForWholePage rules out a 304, which would keep a cached page with an older client, or none.
func askForWholePage(header http.Header) {
	header.Set("Accept-Encoding", "identity")
	for _, name := range []string{"If-None-Match", "If-Modified-Since", "If-Range", "Range"} {
		header.Del(name)
	}
}

// injectClient adds the client to a page. After an error, resp still reads as DSH sent it.
func (rl *relay) injectClient(resp *http.Response) error {
	if resp.StatusCode != http.StatusOK || !strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") {
		return nil
	}
	var consumed bytes.Buffer
	body := resp.Body
	page, err := readPage(io.TeeReader(body, &consumed), resp.Header.Get("Content-Encoding"))
	if err == nil {
		page, err = rl.client.Page(page)
	}
	if err != nil {
		resp.Body = readCloser{io.MultiReader(&consumed, body), body}
		return err
	}
	resp.Body = readCloser{bytes.NewReader(page), body}
	for _, name := range []string{"Content-Encoding", "ETag", "Last-Modified", "Accept-Ranges"} {
		resp.Header.Del(name)
	}
	resp.Header.Set("Content-Length", strconv.Itoa(len(page)))
	resp.Header.Set("Cache-Control", "no-store")
	return nil
}

func readPage(body io.Reader, encoding string) ([]byte, error) {
	if encoding == "gzip" {
		unzipped, err := gzip.NewReader(body)
		if err != nil {
			return nil, err
		}
		body = unzipped
	}
	page, err := io.ReadAll(io.LimitReader(body, maxIndex+1))
	if len(page) > maxIndex {
		return nil, fmt.Errorf("the page is larger than %d MiB", maxIndex>>20)
	}
	return page, err
}

type readCloser struct {
	io.Reader
	io.Closer
}
