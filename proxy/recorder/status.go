package recorder

import (
	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/timeline"
)

// Quality says how far a turn's checkpoint can be trusted.
type Quality string

// The qualities of a checkpoint.
const (
	Exact   Quality = "exact"   // complete before the turn's first tool call
	Late    Quality = "late"    // may hold some of the turn's changes, or the turn's end went unseen
	Missing Quality = "missing" // never taken, or pruned
	Pending Quality = "pending" // being taken
)

// Quality judges a turn by its span, which is the zero Span if none is stored.
func (r *Recorder) Quality(sessionID string, turn timeline.Turn, span checkpoint.Span) Quality {
	if span.After == "" {
		r.mu.Lock()
		start := r.startShot(r.session(sessionID), turn.Start, false)
		r.mu.Unlock()
		underWay := start != nil && (!start.finished() || start.snapshot.ID != "")
		switch {
		case underWay && (span.Before == "" || turn.Ended()):
			return Pending
		case span.Before == "":
			return Missing
		case turn.Ended():
			return Late
		}
	}
	if span.Late || span.Unwatched {
		return Late
	}
	return Exact
}
