package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"dsh-rollback/proxy/dsh"
)

// serveEvents connects one tab to the Hub.
func (a *API) serveEvents(w http.ResponseWriter, r *http.Request) {
	if err := a.Host.Admit(dsh.WithCaller(r.Context(), r)); err != nil {
		status := http.StatusBadGateway
		if errors.Is(err, dsh.ErrUnauthorized) {
			status = http.StatusUnauthorized
		}
		http.Error(w, err.Error(), status)
		return
	}
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer socket.CloseNow() //nolint:errcheck // there is nobody left to tell

	ctx, drop := context.WithCancel(r.Context())
	defer drop()
	tab := a.Hub.open(drop)
	defer a.Hub.close(tab)
	go func() {
		defer drop()
		for {
			var message struct {
				View string `json:"view"`
			}
			if wsjson.Read(ctx, socket, &message) != nil {
				return
			}
			a.Hub.view(tab, message.View)
			if message.View != "" {
				a.Viewed(message.View)
			}
		}
	}()
	for {
		select {
		case message := <-tab.outbox:
			if wsjson.Write(ctx, socket, message) != nil {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}
