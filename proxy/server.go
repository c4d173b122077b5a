package proxy

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// headerTimeout is the only deadline: uploads, event streams and sockets may
// take any time. A test shortens it.
var headerTimeout = 30 * time.Second

// shutdownGrace lets a rewind that is under way finish.
const shutdownGrace = 15 * time.Second

// Listen opens a loopback address, and refuses any other.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%q is not a host and port, such as 127.0.0.1:3081", address)
	}
	if !IsLoopback(host) {
		return nil, fmt.Errorf("%q is not a loopback address, such as 127.0.0.1:3081: "+
			"whoever reaches the proxy can run commands through DSH", address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w (is dsh-rollback running already? Port 0 picks a free port)", err)
	}
	return listener, nil
}

// Serve answers requests until ctx ends. That also ends each request's
// context, and with it the streams and sockets that are open.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		return errors.Join(fmt.Errorf("requests were still running at exit: %w", err), server.Close())
	}
	return nil
}
