package remote

import (
	"context"
	"errors"
	"sync"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// login picks the cookie for each call. Cookies stay in memory, and a caller never gets the use of another's.
type login struct {
	client *wire.Client
	token  string
	// admitted is signalled when a caller brings a cookie that DSH accepts.
	admitted chan struct{}

	mu       sync.Mutex
	own      string // what the token was traded for. It outlives the token, which ends with DSH's process
	borrowed string // the last admitted caller's
}

// as runs a call with the caller's cookie or, for background work, with the first one that DSH accepts.
func (l *login) as(ctx context.Context, call func(cookie string) error) error {
	if cookie, ok := dsh.CallerCookie(ctx); ok {
		err := call(cookie)
		if err == nil {
			l.borrow(cookie)
		}
		return err
	}
	l.mu.Lock()
	own, borrowed := l.own, l.borrowed
	l.mu.Unlock()
	if own != "" {
		if err := call(own); !errors.Is(err, dsh.ErrUnauthorized) {
			return err
		}
	}
	switch own, err := l.signIn(ctx); {
	case err == nil:
		return call(own)
	case errors.Is(err, dsh.ErrUnauthorized):
		return call(borrowed)
	default:
		return err
	}
}

func (l *login) signIn(ctx context.Context) (string, error) {
	if l.token == "" {
		return "", dsh.ErrUnauthorized
	}
	cookie, err := l.client.SignIn(ctx, l.token)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.own = cookie
	return cookie, err
}

func (l *login) borrow(cookie string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.borrowed = cookie
	select {
	case l.admitted <- struct{}{}:
	default:
	}
}
