// Package wire holds what DSH's two protocols have in common: the RPC envelope,
// the log's events, and the shapes of sessions and workspaces.
package wire

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
)

const (
	dialTimeout = 3 * time.Second
	// replyTimeout ends a call to a DSH that hangs. Forking a very long session takes seconds.
	replyTimeout = 2 * time.Minute
	// idleTimeout is below the 5 s after which Node closes an idle connection.
	idleTimeout = 4 * time.Second
)

// Object is a JSON object to send.
type Object = map[string]any

// With adds a field unless its value is empty: DSH wants optional fields left out.
func With(object Object, key, value string) Object {
	if value != "" {
		object[key] = value
	}
	return object
}

// Client talks to one DSH.
type Client struct {
	origin string
	http   *http.Client
}

// NewClient returns a client that goes straight to upstream, whatever HTTP_PROXY says.
func NewClient(upstream *url.URL) *Client {
	return &Client{
		origin: upstream.Scheme + "://" + upstream.Host,
		http: &http.Client{
			Transport: &http.Transport{
				DialContext:           (&net.Dialer{Timeout: dialTimeout}).DialContext,
				ResponseHeaderTimeout: replyTimeout,
				IdleConnTimeout:       idleTimeout,
				MaxIdleConnsPerHost:   8,
				DisableCompression:    true,
			},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// Envelope returns the body of a call.
func Envelope(method string, payload any) ([]byte, error) {
	return json.Marshal(Object{"type": "client-request", "rpcId": uuid.NewString(), "method": method, "payload": payload})
}

// Call posts one RPC and returns its value. The cookie may be empty.
func (c *Client) Call(ctx context.Context, cookie, method string, payload any) (gjson.Result, error) {
	body, err := Envelope(method, payload)
	if err != nil {
		return gjson.Result{}, fmt.Errorf("%s: %w", method, err)
	}
	_, text, err := c.send(ctx, http.MethodPost, "/api/"+method, cookie, body)
	if err != nil {
		return gjson.Result{}, fmt.Errorf("%s: %w", method, err)
	}
	switch gjson.Get(text, "result.ok").Type {
	case gjson.True:
		return gjson.Get(text, "result.value"), nil
	case gjson.False:
		return gjson.Result{}, NewRefusal(method, gjson.Get(text, "result.error"))
	default:
		return gjson.Result{}, fmt.Errorf("%s: the reply is not DSH's: %w", method, dsh.ErrUnsupported)
	}
}

// Page returns DSH's index page.
func (c *Client) Page(ctx context.Context, cookie string) (string, error) {
	_, page, err := c.send(ctx, http.MethodGet, "/", cookie, nil)
	return page, err
}

// Flush makes DSH write a session to disk. No call does only that, but an export starts with it.
// A DSH that cannot export is left to write in its own time.
func (c *Client) Flush(ctx context.Context, cookie, sessionID string) error {
	target := "/api/session.export?sessionId=" + url.QueryEscape(sessionID)
	_, _, err := c.send(ctx, http.MethodHead, target, cookie, nil)
	if err != nil && !errors.Is(err, dsh.ErrUnsupported) {
		// Only the body tells a write that failed from a DSH that stores nothing.
		_, _, err = c.send(ctx, http.MethodGet, target, cookie, nil)
	}
	if err == nil || errors.Is(err, dsh.ErrUnsupported) || strings.Contains(err.Error(), "export is unavailable") {
		return nil
	}
	return fmt.Errorf("have DSH write the session to disk: %w", err)
}

// SignIn trades the token that DSH printed for a Cookie header.
func (c *Client) SignIn(ctx context.Context, token string) (string, error) {
	cookies, _, err := c.send(ctx, http.MethodGet, "/?token="+url.QueryEscape(token), "", nil)
	if err != nil {
		return "", err
	}
	pairs := make([]string, len(cookies))
	for i, cookie := range cookies {
		pairs[i] = cookie.Name + "=" + cookie.Value
	}
	return strings.Join(pairs, "; "), nil
}

// Dial opens a WebSocket.
func (c *Client) Dial(ctx context.Context, cookie, path string) (*websocket.Conn, error) {
	//nolint:bodyclose // The websocket package closes the handshake's body.
	conn, response, err := websocket.Dial(ctx, c.origin+path, &websocket.DialOptions{HTTPClient: c.http, HTTPHeader: cookieHeader(cookie)})
	if err != nil {
		if response != nil && response.StatusCode >= http.StatusBadRequest {
			return nil, fmt.Errorf("%s: %w", path, statusError(response.StatusCode, response.Status))
		}
		return nil, Dropped(ctx, err)
	}
	conn.SetReadLimit(-1) // A frame is as large as the tool output or the snapshot in it.
	return conn, nil
}

func (c *Client) send(ctx context.Context, verb, target, cookie string, body []byte) ([]*http.Cookie, string, error) {
	request, err := http.NewRequestWithContext(ctx, verb, c.origin+target, bytes.NewReader(body))
	if err != nil {
		return nil, "", err
	}
	request.Header = cookieHeader(cookie)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, "", Dropped(ctx, err)
	}
	defer response.Body.Close()
	var text strings.Builder
	if _, err := io.Copy(&text, response.Body); err != nil {
		return nil, "", Dropped(ctx, err)
	}
	if response.StatusCode >= http.StatusBadRequest {
		return nil, "", statusError(response.StatusCode, cmp.Or(text.String(), response.Status))
	}
	return response.Cookies(), text.String(), nil
}

func cookieHeader(cookie string) http.Header {
	if cookie == "" {
		return http.Header{}
	}
	return http.Header{"Cookie": {cookie}}
}

// statusError explains an HTTP status. A failure of DSH's own storage comes as a 500 with the reason in its body.
func statusError(status int, reason string) error {
	switch status {
	case http.StatusUnauthorized:
		return dsh.ErrUnauthorized
	case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return dsh.ErrUnsupported
	case http.StatusForbidden:
		return errors.New("DSH does not trust the upstream's host name (HTTP 403): use 127.0.0.1")
	default:
		return fmt.Errorf("DSH answered HTTP %d: %.300q", status, reason)
	}
}

// Dropped explains a failed connection: either ctx ended, or DSH is unreachable.
func Dropped(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// A url.Error quotes the URL, which may hold the token.
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%w: %w", dsh.ErrUnreachable, err)
}
