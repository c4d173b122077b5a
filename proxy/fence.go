package proxy

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// fence refuses what DSH's own fence would, because the relay's rewriting of
// Host and Origin switches that one off. It also refuses the requests that
// would make goproxy act as a forward proxy.
func fence(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if reason := refusal(r); reason != "" {
			http.Error(w, "dsh-rollback: "+reason, http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// refusal says why r may not pass, or returns "".
func refusal(r *http.Request) string {
	switch {
	case r.Method == http.MethodConnect, r.URL.IsAbs():
		return "this is not a forward proxy. Exempt loopback addresses in your proxy settings.\n" +
			"这不是正向代理，请在代理设置中排除本机地址。"
	case !IsLoopback(hostname(r.Host)):
		return "only loopback addresses are served, such as 127.0.0.1.\n" +
			"只能通过 127.0.0.1 等本机地址访问。"
	case r.Header.Get("Sec-Fetch-Site") == "cross-site", hasForeignOrigin(r):
		return "another site made this request. To open DSH, press Enter in the address bar.\n" +
			"此请求来自其他网站。如需打开 DSH，请在地址栏中按回车键。"
	}
	return ""
}

func hasForeignOrigin(r *http.Request) bool {
	for _, origin := range r.Header["Origin"] {
		if !strings.EqualFold(origin, "http://"+r.Host) {
			return true
		}
	}
	return false
}

// IsLoopback reports whether a host name or IP address means this machine
// whatever DNS says.
func IsLoopback(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback()
}

func hostname(authority string) string {
	return (&url.URL{Host: authority}).Hostname()
}
