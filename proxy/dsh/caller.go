package dsh

import (
	"context"
	"net/http"
)

type callerKey struct{}

// WithCaller makes the calls under the returned context on behalf of whoever sent r.
func WithCaller(ctx context.Context, r *http.Request) context.Context {
	return context.WithValue(ctx, callerKey{}, r.Header.Get("Cookie"))
}

// CallerCookie returns the Cookie header of the caller in ctx. It reports false
// for the proxy's own background work, which has no caller.
func CallerCookie(ctx context.Context) (string, bool) {
	cookie, ok := ctx.Value(callerKey{}).(string)
	return cookie, ok
}
