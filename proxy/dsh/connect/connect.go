// Package connect finds out which protocol DSH speaks, and keeps up when it restarts as another version.
package connect

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/apiproxy"
	"dsh-rollback/proxy/dsh/internal/wire"
	"dsh-rollback/proxy/dsh/remote"
)

// Host is the dsh.Host for whichever DSH is at an address.
type Host struct {
	client   *wire.Client
	log      *slog.Logger
	hosts    map[wire.Protocol]protocolHost
	protocol atomic.Value // a wire.Protocol; empty until DSH is found, and after it is lost
}

type protocolHost interface {
	dsh.Host
	Call(ctx context.Context, method string, request wire.Object) (gjson.Result, error)
	Index(ctx context.Context) (string, error)
}

var _ dsh.Host = (*Host)(nil)

// New returns a host for the DSH at upstream, which may carry ?token=. DSH need not be running yet.
func New(upstream *url.URL, log *slog.Logger) *Host {
	client := wire.NewClient(upstream)
	return &Host{client: client, log: log, hosts: map[wire.Protocol]protocolHost{
		wire.APIProxy: apiproxy.New(client),
		wire.Remote:   remote.New(client, upstream.Query().Get("token")),
	}}
}

func (h *Host) detect(ctx context.Context) (wire.Protocol, error) {
	protocol, err := h.client.Detect(ctx)
	if err == nil && h.protocol.Swap(protocol) != protocol {
		h.log.DebugContext(ctx, "found DSH", "protocol", protocol)
	}
	return protocol, err
}

// get runs a call on the host for DSH's protocol. DSH turns a call in the wrong protocol
// away without acting on it, so after a change of version it is safe to make it again.
func get[T any](ctx context.Context, h *Host, call func(dsh.Host) (T, error)) (result T, err error) {
	defer func() {
		if errors.Is(err, dsh.ErrUnreachable) {
			h.protocol.Store(wire.Protocol(""))
		}
	}()
	tried, _ := h.protocol.Load().(wire.Protocol)
	if tried != "" {
		result, err = call(h.hosts[tried])
		if !errors.Is(err, dsh.ErrUnsupported) && !errors.Is(err, dsh.ErrUnauthorized) {
			return result, err
		}
	}
	protocol, detectErr := h.detect(ctx)
	switch {
	case detectErr != nil:
		return result, detectErr
	case protocol == tried:
		return result, err
	}
	return call(h.hosts[protocol])
}

func do(ctx context.Context, h *Host, call func(dsh.Host) error) error {
	_, err := get(ctx, h, func(host dsh.Host) (struct{}, error) { return struct{}{}, call(host) })
	return err
}
