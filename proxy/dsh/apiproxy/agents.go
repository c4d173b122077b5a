package apiproxy

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh/internal/wire"
)

// pongTimeout is how long a busy DSH gets before it is asked the slow way.
const pongTimeout = 5 * time.Second

// agents is who is running, as the socket of host events tells it.
type agents struct {
	conn *websocket.Conn

	mu      sync.Mutex
	running map[string]struct{} // by session id
}

// Running implements dsh.Host.
func (h *Host) Running(ctx context.Context) ([]string, error) {
	if live := h.agents.Load(); live != nil && live.catchUp(ctx) == nil {
		live.mu.Lock()
		defer live.mu.Unlock()
		return slices.Collect(maps.Keys(live.running)), nil
	}
	return h.Host.Running(ctx)
}

// catchUp returns when all that DSH had to say has been read: its pong comes after that.
func (a *agents) catchUp(ctx context.Context) error {
	// A caller who gives up in the middle of a write would close the socket.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pongTimeout)
	defer cancel()
	return a.conn.Ping(ctx)
}

// watchAgents keeps h.agents up to date until ctx ends or the socket drops.
func (h *Host) watchAgents(ctx context.Context) error {
	conn, err := h.client.Dial(ctx, "", "/api/events.host")
	if err != nil {
		return err
	}
	defer conn.CloseNow()
	// The socket tells only of changes. Those during the listing wait in it, and are applied on top.
	listed, err := h.Host.Running(ctx)
	if err != nil {
		return err
	}
	live := &agents{conn: conn, running: map[string]struct{}{}}
	for _, id := range listed {
		live.set(id, true)
	}
	h.agents.Store(live)
	defer h.agents.CompareAndSwap(live, nil)
	return readFrames(ctx, conn, func(kind string, frame gjson.Result) {
		if kind == "host/session-status" || kind == "host/session-removed" {
			live.set(wire.Text(frame, "sessionId"), frame.Get("running").Bool())
		}
	})
}

func (a *agents) set(sessionID string, running bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if running {
		a.running[sessionID] = struct{}{}
	} else {
		delete(a.running, sessionID)
	}
}
