package rewind

import (
	"slices"
	"time"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/recorder"
)

// effects is the stretches of a workspace's past that a move takes back.
type effects struct {
	// spans are oldest first. One without Before is a turn that has no checkpoint.
	spans []checkpoint.Span
	// related has the keys of all spans of this conversation, however old.
	related map[string]bool
}

// effects picks the spans that a move takes back: those of its conversation
// since the point that it returns to. Turns that an earlier rewind dropped
// without their files count, and so do the restores of earlier rewinds.
func (m *move) effects(stored []checkpoint.Span) (effects, error) {
	byKey := recorder.ByKey(stored)
	found := effects{related: map[string]bool{}}
	for _, turn := range m.current.Turns {
		found.related[turn.Key] = true
	}
	for _, op := range m.made {
		found.related[op.ID] = true
		for _, key := range op.Dropped {
			found.related[key] = true
		}
	}

	if m.reverses.Files && byKey[m.reverses.ID].Before == "" {
		return effects{}, Refuse(NoCheckpoint, "the copy of the files from before that %s is no longer stored", m.reverses.Kind)
	}
	since := m.reverses.Time
	switch {
	case m.reverses.ID == "":
		since = m.dropped()[0].Start
	case m.reverses.filesOnly():
		if m.reverses.Files {
			found.spans = append(found.spans, byKey[m.reverses.ID])
		}
		return found, nil
	}
	for _, span := range stored {
		if span.Kind == checkpoint.KindBackground && found.related[span.Follows] {
			found.related[span.Key] = true
		}
		if found.related[span.Key] && !before(span.Started, since) {
			found.spans = append(found.spans, span)
		}
	}
	for _, turn := range m.dropped() {
		if byKey[turn.Key].Before == "" && !before(turn.Start, since) {
			found.spans = append(found.spans, checkpoint.Span{Turn: turn.Number, Started: turn.Start, Ended: turn.End})
		}
	}
	slices.SortStableFunc(found.spans, func(a, b checkpoint.Span) int { return a.Started.Compare(b.Started) })
	if len(found.spans) > 0 && found.spans[0].Before == "" {
		return effects{}, Refuse(NoCheckpoint, "turn %d has no checkpoint, so its files cannot be restored", found.spans[0].Turn)
	}
	return found, nil
}

// before compares in DSH's unit of time.
func before(a, b time.Time) bool { return a.UnixMilli() < b.UnixMilli() }

// late reports whether any of the spans may have missed or misplaced a change.
func (e effects) late() bool {
	return slices.ContainsFunc(e.spans, func(span checkpoint.Span) bool {
		return span.Late || span.Unwatched || span.After == ""
	})
}

// planRequest turns the effects into intervals. Where a turn lacks a checkpoint,
// its interval stretches to the nearest one; as that may take in hand edits, it
// is contested. So is a span that follows a turn whose subagents were still at
// work, and whatever ran beside a span in others, which are the spans
// of the same workspace, or in neighbours, those of folders inside or around it.
func (e effects) planRequest(others, neighbours []checkpoint.Span) checkpoint.PlanRequest {
	others = slices.DeleteFunc(slices.Clone(others), func(span checkpoint.Span) bool {
		return e.related[span.Key] || len(e.spans) == 0 || !span.Ended.After(e.spans[0].Started)
	})
	var request checkpoint.PlanRequest
	for i := 0; i < len(e.spans); i++ {
		span := e.spans[i]
		interval := checkpoint.Interval{From: span.Before, To: span.After}
		if span.Before == "" {
			interval.From = e.spans[i-1].After
		}
		if span.After == "" {
			for i+1 < len(e.spans) && e.spans[i+1].Before == "" {
				i++
			}
			if i+1 < len(e.spans) {
				interval.To = e.spans[i+1].Before
			}
		}
		request.Undo = append(request.Undo, interval)

		runsBeside := func(other checkpoint.Span) bool {
			return other.Started.Before(span.Ended) && span.Started.Before(other.Ended)
		}
		if span.After == "" || span.Unwatched || span.Follows != "" || slices.ContainsFunc(neighbours, runsBeside) {
			request.Contested = append(request.Contested, interval)
			continue
		}
		for _, other := range others {
			if runsBeside(other) {
				request.Contested = append(request.Contested, intersection(span, other))
			}
		}
	}
	return request
}

func intersection(a, b checkpoint.Span) checkpoint.Interval {
	shared := checkpoint.Interval{From: a.Before, To: a.After}
	if b.Started.After(a.Started) && !b.Late {
		shared.From = b.Before
	}
	if b.Ended.Before(a.Ended) {
		shared.To = b.After
	}
	return shared
}
