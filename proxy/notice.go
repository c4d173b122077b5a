package proxy

import (
	_ "embed"
	"html/template"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/elazarl/goproxy"
)

//go:embed notice.html
var noticeSource string

// noticePage says why DSH's page cannot be shown, and loads it as soon as it can.
var noticePage = template.Must(template.New("notice").Parse(noticeSource))

func (rl *relay) downReply(r *http.Request) *http.Response {
	if wantsPage(r) {
		return rl.notice(r, http.StatusBadGateway)
	}
	return goproxy.NewResponse(r, "text/plain; charset=utf-8", http.StatusBadGateway,
		"dsh-rollback: DSH does not answer at "+rl.origin+"\n")
}

// signInReply answers a browser that DSH did not admit.
func (rl *relay) signInReply(r *http.Request, browserHost string) *http.Response {
	// Cookies ignore ports but not names: one for 127.0.0.1 is not sent to
	// localhost. Under DSH's name the browser may be signed in already.
	name := rl.upstream.Hostname()
	if !strings.EqualFold(hostname(browserHost), name) && listensUnder(r, name) {
		port := (&url.URL{Host: browserHost}).Port()
		resp := goproxy.NewResponse(r, goproxy.ContentTypeText, http.StatusFound, "")
		resp.Header.Set("Location", "http://"+net.JoinHostPort(name, port)+"/")
		return resp
	}
	return rl.notice(r, http.StatusUnauthorized)
}

// listensUnder reports whether the socket that r came in on can also be reached by that name.
func listensUnder(r *http.Request, name string) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if !ok {
		return false
	}
	if strings.EqualFold(name, "localhost") {
		return local.IP.Equal(net.IPv4(127, 0, 0, 1)) || local.IP.Equal(net.IPv6loopback)
	}
	return local.IP.Equal(net.ParseIP(name))
}

func (rl *relay) notice(r *http.Request, status int) *http.Response {
	var page strings.Builder
	err := noticePage.Execute(&page, map[string]any{
		"Status":   status,
		"Down":     status == http.StatusBadGateway,
		"Upstream": rl.origin,
		"Port":     rl.upstream.Port(),
	})
	if err != nil {
		rl.log.Error("cannot render the notice page", "error", err)
	}
	resp := goproxy.NewResponse(r, "text/html; charset=utf-8", status, page.String())
	resp.Header.Set("Cache-Control", "no-store")
	return resp
}
