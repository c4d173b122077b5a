package proxy

import (
	"net/http"
	"net/url"
	"strings"
)

// hopByHop are the headers that describe one connection (RFC 9110, section 7.6.1).
var hopByHop = []string{
	"Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization",
	"Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
}

func stripHopByHop(header http.Header) {
	for _, list := range header["Connection"] {
		for name := range strings.SplitSeq(list, ",") {
			header.Del(strings.TrimSpace(name))
		}
	}
	for _, name := range hopByHop {
		delete(header, name)
	}
}

// suppressDefault stops net/http from filling in a header that the sender left out.
func suppressDefault(header http.Header, name string) {
	if _, sent := header[name]; !sent {
		header[name] = nil
	}
}

func (rl *relay) rewriteRequestHeaders(r *http.Request) {
	webSocket := strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
	stripHopByHop(r.Header)
	if webSocket {
		r.Header.Set("Connection", "Upgrade")
		r.Header.Set("Upgrade", "websocket")
	}
	if _, sent := r.Header["Origin"]; sent {
		r.Header.Set("Origin", rl.origin)
	}
	suppressDefault(r.Header, "User-Agent")
	if isIndex(r) {
		askForWholePage(r.Header)
	}
}

func (rl *relay) rewriteResponseHeaders(header http.Header, browserHost string) {
	stripHopByHop(header)
	// A redirect to DSH's own address would take the browser past the proxy.
	if location := header.Get("Location"); location != "" {
		if target, err := url.Parse(location); err == nil && strings.EqualFold(target.Host, rl.upstream.Host) {
			target.Scheme, target.Host = "http", browserHost
			header.Set("Location", target.String())
		}
	}
}
