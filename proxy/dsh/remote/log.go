package remote

import (
	"context"
	"errors"
	"regexp"
	"strconv"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh/internal/base"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// beyondAnyLog is JavaScript's largest safe integer.
const beyondAnyLog = 1<<53 - 1

// pastTheEnd finds the last seq in DSH's refusal of a page beyond it.
var pastTheEnd = regexp.MustCompile(`(?:past cursor|exceeds) (-?\d+)$`)

// address is how DSH is told which log to read. A subagent's must name its parent and its mode.
type address struct {
	Kind      string `json:"kind"`
	SessionID string `json:"sessionId,omitempty"`
	ParentID  string `json:"parentSessionId,omitempty"`
	ChildID   string `json:"childSessionId,omitempty"`
	Mode      string `json:"mode,omitempty"`
}

// Page implements base.Dialect.
func (h *Host) Page(ctx context.Context, sessionID string, before int64, messages int) (base.Page, error) {
	through := before - 1
	if before == base.End {
		var err error
		if through, err = h.locate(ctx, sessionID); err != nil {
			return base.Page{}, err
		}
	}
	reply, err := h.page(ctx, h.address(sessionID), through, messages)
	return readPage(reply, through), err
}

func (h *Host) page(ctx context.Context, at address, through int64, messages int) (gjson.Result, error) {
	return h.Call(ctx, "session.page", wire.Object{"address": at, "throughSeq": through, "maxMessages": messages})
}

// readPage reads a page or a snapshot. Its last seq is given, because in 0.1.2 one record can stand for many.
func readPage(reply gjson.Result, last int64) base.Page {
	page := base.ReadPage(reply.Get("records"), reply.Get("hasMore").Bool())
	page.Last = last
	return page
}

// snapshot returns the end of a log and its projections. Before 0.2 that wakes the agent.
func (h *Host) snapshot(ctx context.Context, at address) (gjson.Result, error) {
	return h.first(ctx, "session.follow", wire.Object{"address": at, "maxMessages": 1})
}

// address returns a session's address. That of a subagent is right only after locate.
func (h *Host) address(sessionID string) address {
	if known, ok := h.subagents.Load(sessionID); ok {
		return known.(address)
	}
	return address{Kind: "session", SessionID: sessionID}
}

// locate finds out a session's address, and returns its last seq.
func (h *Host) locate(ctx context.Context, sessionID string) (int64, error) {
	last, err := h.lastSeq(ctx, h.address(sessionID))
	if !wire.Refused(err, "agent-busy") { // That is the refusal of a subagent under a plain address.
		return last, err
	}
	session, err := h.Session(ctx, sessionID)
	if err != nil {
		return 0, err
	}
	for _, mode := range []string{"one-shot", "continuable"} {
		at := address{Kind: "subagent", ParentID: session.ParentID, ChildID: sessionID, Mode: mode}
		if last, err = h.lastSeq(ctx, at); err == nil {
			h.subagents.Store(sessionID, at)
			break
		}
	}
	return last, err
}

// lastSeq asks for a page beyond the end, and reads the answer from the refusal.
// The regular way to learn it, a snapshot, wakes the agent, so that is the fallback.
func (h *Host) lastSeq(ctx context.Context, at address) (int64, error) {
	_, err := h.page(ctx, at, beyondAnyLog, 1)
	if err != nil && !wire.Refused(err, "bad-request") {
		return 0, err
	}
	if refusal, ok := errors.AsType[*wire.RefusalError](err); ok {
		if match := pastTheEnd.FindStringSubmatch(refusal.Message); match != nil {
			return strconv.ParseInt(match[1], 10, 64)
		}
	}
	snapshot, err := h.snapshot(ctx, at)
	return snapshot.Get("cursor").Int(), err
}
