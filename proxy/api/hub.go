package api

import (
	"context"
	"sync"
	"time"

	"dsh-rollback/proxy/rewind"
)

const (
	// handOverLimit keeps a frozen background tab from holding up a rewind.
	handOverLimit = time.Second
	// tabBacklog is how far a tab may fall behind before it is dropped. It then reconnects and refetches.
	tabBacklog = 256
)

// Hub sends events to the open tabs. Its zero value is ready.
type Hub struct {
	mu   sync.Mutex
	tabs map[*tab]struct{}
	// moved is closed, and forgotten, when a tab changes session or closes.
	moved chan struct{}
	// unseen is a notice that no tab was open for.
	unseen fields
}

type tab struct {
	viewing string // guarded by Hub.mu
	outbox  chan fields
	drop    func()
}

// TimelineChanged tells the tabs to fetch a session's timeline again.
func (h *Hub) TimelineChanged(sessionID string) {
	h.broadcast(fields{"type": "timeline", "sessionId": sessionID})
}

// Refresh tells every tab to fetch its session's timeline again.
func (h *Hub) Refresh() {
	h.mu.Lock()
	viewed := map[string]bool{}
	for tab := range h.tabs {
		viewed[tab.viewing] = true
	}
	h.mu.Unlock()
	delete(viewed, "")
	for sessionID := range viewed {
		h.TimelineChanged(sessionID)
	}
}

// Capturing reports the progress of a checkpoint that a prompt waits for.
func (h *Hub) Capturing(sessionID string, files int, done bool) {
	h.broadcast(fields{"type": "capture", "sessionId": sessionID, "files": files, "done": done})
}

func (h *Hub) settingsChanged() { h.broadcast(fields{"type": "settings"}) }

// Recovered tells the open tabs, or the next one to open, what became of an interrupted rewind.
func (h *Hub) Recovered(kind rewind.Kind, completed bool) {
	message := "An interrupted " + string(kind) + " was taken back."
	if completed {
		message = "An interrupted " + string(kind) + " was completed."
	}
	notice := fields{"type": "notice", "code": "recovered", "message": message, "completed": completed}
	h.mu.Lock()
	if len(h.tabs) == 0 {
		h.unseen = notice
	}
	h.mu.Unlock()
	h.broadcast(notice)
}

// HandOver moves the tabs that show one session to another, and waits for them to leave it.
func (h *Hub) HandOver(ctx context.Context, from, to string) {
	h.broadcast(fields{"type": "replaced", "from": from, "to": to})
	ctx, cancel := context.WithTimeout(ctx, handOverLimit)
	defer cancel()
	for moved := h.nextMoveFrom(from); moved != nil; moved = h.nextMoveFrom(from) {
		select {
		case <-moved:
		case <-ctx.Done():
			return
		}
	}
}

// nextMoveFrom returns a channel that closes when a tab moves, or nil if none shows the session.
func (h *Hub) nextMoveFrom(sessionID string) <-chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	for tab := range h.tabs {
		if tab.viewing == sessionID {
			if h.moved == nil {
				h.moved = make(chan struct{})
			}
			return h.moved
		}
	}
	return nil
}

func (h *Hub) hasTabs() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.tabs) > 0
}

func (h *Hub) broadcast(message fields) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for tab := range h.tabs {
		select {
		case tab.outbox <- message:
		default:
			tab.drop()
		}
	}
}

func (h *Hub) open(drop func()) *tab {
	opened := &tab{outbox: make(chan fields, tabBacklog), drop: drop}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.tabs == nil {
		h.tabs = map[*tab]struct{}{}
	}
	h.tabs[opened] = struct{}{}
	if h.unseen != nil {
		opened.outbox <- h.unseen
		h.unseen = nil
	}
	return opened
}

func (h *Hub) view(tab *tab, sessionID string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	tab.viewing = sessionID
	if h.moved != nil {
		close(h.moved)
		h.moved = nil
	}
}

func (h *Hub) close(tab *tab) {
	h.view(tab, "")
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.tabs, tab)
}
