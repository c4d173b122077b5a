package base

import (
	"context"
	"math"
	"slices"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// End stands for the end of a log.
const End int64 = math.MaxInt64

// Pages grow from one message, since most reads want only the very end, to a size that bounds their memory.
const (
	pageGrowth      = 8
	maxPageMessages = 512
)

// Page is a stretch of a session's log.
type Page struct {
	Entries     []gjson.Result // oldest first, less the stream chunks
	First, Last int64          // the seqs that it spans; Last is -1 if it is empty
	HasMore     bool
}

// ReadPage reads an array of {event}.
func ReadPage(records gjson.Result, hasMore bool) Page {
	page := Page{Last: -1, HasMore: hasMore}
	var last gjson.Result
	for record := range records.Values() {
		if !last.Exists() {
			page.First = record.Get("event.seq").Int()
		}
		last = record
		// Nearly all of a log is chunks. The type comes first, so this looks at a few bytes of each.
		if record.Get("event.type").Str != "assistant/chunk" {
			page.Entries = append(page.Entries, record.Get("event"))
		}
	}
	if last.Exists() {
		page.Last = last.Get("event.seq").Int()
	}
	return page
}

// Backward shows visit the entries of a log, newest first, from the given page on and
// down to the seq above after, until it returns false.
func (h *Host) Backward(ctx context.Context, sessionID string, page Page, after int64, visit func(entry gjson.Result) bool) error {
	for messages := pageGrowth; ; messages = min(messages*pageGrowth, maxPageMessages) {
		for _, entry := range slices.Backward(page.Entries) {
			if entry.Get("seq").Int() <= after || !visit(entry) {
				return nil
			}
		}
		if !page.HasMore || page.First <= after+1 {
			return nil
		}
		var err error
		if page, err = h.dialect.Page(ctx, sessionID, page.First, messages); err != nil {
			return err
		}
	}
}

// History implements dsh.Host.
func (h *Host) History(ctx context.Context, sessionID string, after int64) (dsh.History, error) {
	messages := 1
	if after < 0 {
		messages = maxPageMessages
	}
	tail, err := h.dialect.Page(ctx, sessionID, End, messages)
	if err != nil {
		return dsh.History{}, err
	}
	history := dsh.History{LastSeq: tail.Last}
	err = h.Backward(ctx, sessionID, tail, after, func(entry gjson.Result) bool {
		if event, ok := wire.ReadEvent(entry); ok {
			history.Events = append(history.Events, event)
		}
		return true
	})
	if err != nil {
		return dsh.History{}, err
	}
	slices.Reverse(history.Events)
	return history, nil
}
