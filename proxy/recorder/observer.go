package recorder

import (
	"context"
	"time"

	"dsh-rollback/proxy/dsh"
)

const (
	// reconnectPause is short because a turn that starts and ends unseen has no checkpoint.
	reconnectPause = 250 * time.Millisecond
	// stopCheckAfter is the silence after a step that suggests a turn stopped with no turn/end.
	stopCheckAfter = 300 * time.Millisecond
)

// Follow records turns as DSH reports them, reconnecting until ctx ends. It
// calls connected, which must not block, each time that events flow again.
func (r *Recorder) Follow(ctx context.Context, host dsh.Host, connected func()) {
	for ctx.Err() == nil {
		watcher := &observer{Recorder: r, onConnect: connected}
		if err := host.Watch(ctx, watcher); watcher.connected && ctx.Err() == nil {
			r.Log.Warn("lost DSH's events; reconnecting", "error", err)
			r.Audience.Refresh()
		}
		select {
		case <-ctx.Done():
		case <-time.After(reconnectPause):
		}
	}
}

// observer is the Recorder for the length of one connection.
type observer struct {
	*Recorder
	onConnect func()
	connected bool
}

func (o *observer) Connected() {
	o.connected = true
	o.catchUp()
	o.onConnect()
	o.Audience.Refresh()
}

// catchUp looks at what may have happened while no events arrived.
func (r *Recorder) catchUp() {
	r.Reader.Forget()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.sessions {
		if s.inTurn || s.held != nil || len(s.subagents) > 0 {
			s.inTurn = false
			clear(s.subagents)
			r.look(s)
		}
	}
	r.background(r.adoptRunning)
}

func (r *Recorder) adoptRunning() {
	sessions, err := r.Reader.Sessions(r.lifetime)
	if err != nil {
		r.Log.Warn("cannot list the running sessions", "error", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, info := range sessions {
		if info.Running {
			s := r.session(info.ID)
			s.inTurn = true
			r.look(s)
		}
	}
}

// Event starts the capture that a turn's start or end calls for.
func (o *observer) Event(sessionID string, event dsh.Event) {
	r := o.Recorder
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.session(sessionID)
	if s.stopCheck != nil {
		s.stopCheck.Stop()
	}
	switch event.Kind {
	case dsh.TurnStart:
		s.inTurn, s.turnStart, s.calledTool = true, event.Time, false
		r.startShot(s, event.Time, true)
	case dsh.TurnEnd:
		s.inTurn = false
		if s.held != nil && s.held.since.Before(event.Time) {
			s.held = nil // it shows the middle of this turn
		}
		r.endShot(s, event.Time)
	case dsh.ToolCall:
		// Only the first one matters: it decides whether the checkpoint was late.
		if s.calledTool {
			return
		}
		s.calledTool = true
	case dsh.Input:
		if event.Message.Human {
			r.Audience.TimelineChanged(sessionID)
		}
	case dsh.StepEnd:
		s.stopCheck = time.AfterFunc(stopCheckAfter, func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.look(s)
		})
		return
	case dsh.Answer, dsh.StepStart:
		return
	}
	if event.Kind == dsh.TurnStart || event.Kind == dsh.TurnEnd {
		r.Audience.TimelineChanged(sessionID)
	}
	r.look(s)
}

// look records the session soon. The caller holds r.mu.
func (r *Recorder) look(s *session) {
	if s.lookQueued {
		return
	}
	s.lookQueued = true
	r.background(func() {
		if err := r.record(r.lifetime, s); err != nil && r.lifetime.Err() == nil {
			r.Log.Warn("cannot record the session's turns", "session", s.id, "error", err)
		}
	})
}
