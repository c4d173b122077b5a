package remote

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

const (
	// loginRetry is how often Watch, while it has no cookie, looks whether DSH still wants one.
	loginRetry = 2 * time.Second
	// catchUpMessages is the size of the snapshot that opens a follow. It usually spans all that was missed.
	catchUpMessages = 4
)

// Watch implements dsh.Host. Without a token it waits for the first admitted caller.
//
// No stream has the events of all sessions. Following a cold session wakes it, and
// whoever subscribes to $events is asked for approvals. So Watch listens to the
// control stream, which tells of live sessions only, and follows each through its turn.
func (h *Host) Watch(ctx context.Context, observer dsh.Observer) error {
	mux, err := h.dialWhenSignedIn(ctx)
	if err != nil {
		return err
	}
	defer mux.Close()
	control, err := mux.Open(ctx, "session.control", nil)
	if err != nil {
		return err
	}
	w := &watcher{host: h, mux: mux, observer: observer, sessions: map[string]*watched{}, follows: map[string]*watched{}}
	for {
		frame, err := mux.Next(ctx)
		switch {
		case err != nil:
		case frame.StreamID != control:
			err = w.onFollow(ctx, frame)
		case frame.Err != nil:
			err = frame.Err
		default:
			err = w.onControl(ctx, frame.Item)
		}
		if err != nil {
			return err
		}
	}
}

func (h *Host) dialWhenSignedIn(ctx context.Context) (mux *wire.Mux, err error) {
	for {
		err = h.login.as(ctx, func(cookie string) error {
			mux, err = h.client.DialMux(ctx, cookie)
			return err
		})
		if !errors.Is(err, dsh.ErrUnauthorized) {
			return mux, err
		}
		select {
		case <-h.login.admitted:
		case <-time.After(loginRetry):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

type watcher struct {
	host     *Host
	mux      *wire.Mux
	observer dsh.Observer
	sessions map[string]*watched // by session id
	follows  map[string]*watched // by stream id
}

type watched struct {
	id        string
	stream    string // empty while it is not followed
	read      int64  // the seq up to which the observer has been told
	announced int64  // the highest seq that the control stream has mentioned
	inTurn    bool
	// justWoke is set while read is only a guess: the turn may have begun before it.
	justWoke bool
}

func (w *watcher) onControl(ctx context.Context, item gjson.Result) error {
	switch item.Get("type").Str {
	case "baseline":
		for id, block := range item.Get("value.projections").All() {
			w.add(id.Str, block.Get("asOfSeq").Int())
		}
		w.host.ForgetJobs()
		for id, jobs := range item.Get("value.jobs").All() {
			w.host.NoteJobs(id.Str, jobs)
		}
		w.observer.Connected()
	case "jobs":
		w.host.NoteJobs(item.Get("sessionId").Str, item.Get("jobs"))
	case "projection":
		id, seq := item.Get("sessionId").Str, item.Get("seq").Int()
		session, known := w.sessions[id]
		if !known {
			session = w.add(id, seq-1)
			session.justWoke = true
		}
		session.announced = max(session.announced, seq)
		if session.stream == "" && seq > session.read {
			return unlessRefused(w.follow(ctx, session))
		}
	}
	return nil
}

func (w *watcher) add(id string, read int64) *watched {
	session := &watched{id: strings.Clone(id), read: read}
	w.sessions[session.id] = session
	return session
}

// unlessRefused keeps one session's trouble from ending the watch. Its next change tries again, and catches up.
func unlessRefused(err error) error {
	if _, refused := errors.AsType[*wire.RefusalError](err); refused || errors.Is(err, dsh.ErrSessionNotFound) {
		return nil
	}
	return err
}

func (w *watcher) follow(ctx context.Context, session *watched) (err error) {
	request := wire.Object{"address": w.host.address(session.id), "maxMessages": catchUpMessages}
	if session.stream, err = w.mux.Open(ctx, "session.follow", request); err == nil {
		w.follows[session.stream] = session
	}
	return err
}

func (w *watcher) forgetStream(session *watched) {
	delete(w.follows, session.stream)
	session.stream = ""
}

func (w *watcher) onFollow(ctx context.Context, frame wire.Frame) error {
	session, ok := w.follows[frame.StreamID]
	if !ok {
		return nil // It was on its way when the stream was cancelled.
	}
	if frame.Err != nil {
		w.forgetStream(session)
		return unlessRefused(w.refollow(ctx, session, frame.Err))
	}
	switch frame.Item.Get("type").Str {
	case "snapshot":
		if err := w.catchUp(ctx, session, frame.Item); err != nil {
			return err
		}
	case "event":
		entry := frame.Item.Get("event")
		if event, ok := wire.ReadEvent(entry); ok {
			w.tell(session, event)
		}
		session.read = entry.Get("seq").Int()
	}
	if session.inTurn || session.read < session.announced {
		return nil
	}
	w.forgetStream(session)
	return w.mux.Cancel(ctx, frame.StreamID)
}

// refollow follows a session again if it was refused only for being a subagent.
func (w *watcher) refollow(ctx context.Context, session *watched, failure error) error {
	if !wire.Refused(failure, "agent-busy") || w.host.address(session.id).Kind == "subagent" {
		return failure
	}
	if _, err := w.host.locate(ctx, session.id); err != nil || w.host.address(session.id).Kind != "subagent" {
		return err
	}
	return w.follow(ctx, session)
}

// catchUp tells what happened between the last event told and a snapshot.
func (w *watcher) catchUp(ctx context.Context, session *watched, snapshot gjson.Result) error {
	page := readPage(snapshot, snapshot.Get("cursor").Int())
	after := session.read
	if session.justWoke {
		after = -1
	}
	var events []dsh.Event
	err := w.host.Backward(ctx, session.id, page, after, func(entry gjson.Result) bool {
		event, ok := wire.ReadEvent(entry)
		earlier := entry.Get("seq").Int() <= session.read
		if earlier && (event.Kind == dsh.TurnEnd || entry.Get("type").Str == "session/end-seed") {
			return false
		}
		if ok {
			events = append(events, event)
		}
		return true
	})
	if err != nil {
		return err
	}
	for _, event := range slices.Backward(events) {
		w.tell(session, event)
	}
	session.read, session.justWoke = page.Last, false
	return nil
}

func (w *watcher) tell(session *watched, event dsh.Event) {
	session.inTurn = event.Kind != dsh.TurnEnd
	w.observer.Event(session.id, event)
}
