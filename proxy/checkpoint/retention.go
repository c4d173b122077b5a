package checkpoint

import (
	"cmp"
	"context"
	"slices"
	"time"

	"dsh-rollback/proxy/checkpoint/tree"
)

// The default retention.
const (
	DefaultMaxAge   = 30 * 24 * time.Hour
	DefaultMaxBytes = 10 << 30
)

const (
	// gracePeriod protects the snapshots that a recorder or an open plan holds
	// without a span.
	gracePeriod = time.Hour
	// longestTurn is how long a span without an end counts as still running.
	longestTurn = 24 * time.Hour
	// packSlack is the share of a pack that may be unused before it is rewritten.
	packSlack = 0.1
)

// Retention says what Prune keeps. The zero value gives the defaults.
type Retention struct {
	MaxAge time.Duration
	// MaxBytes is for the whole store.
	MaxBytes int64
	// IncludeRecent lifts the protection of the last hour's snapshots.
	IncludeRecent bool
}

// policy is a Retention at one moment, for a store of some size.
type policy struct {
	expired   time.Time // what ended by then goes
	recent    time.Time // snapshots taken since stay
	running   time.Time // open spans begun since stay
	slack     float64
	overQuota bool
}

func (r Retention) policyFor(ctx context.Context, workspaces []*Workspace, size int64) policy {
	now := time.Now()
	p := policy{expired: now.Add(-cmp.Or(r.MaxAge, DefaultMaxAge)), recent: now.Add(-gracePeriod), running: now.Add(-longestTurn), slack: packSlack}
	if r.IncludeRecent {
		p.recent, p.running, p.slack = now, now, 0
	}
	if quota := cmp.Or(r.MaxBytes, DefaultMaxBytes); size > quota {
		p.overQuota = true
		// Aiming below the quota leaves room for slack, and for some turns to come.
		p.expired = later(p.expired, cutoffFor(ctx, workspaces, p, int64(float64(quota)*(1-2*packSlack))))
	}
	if p.expired.After(p.recent) {
		p.expired = p.recent
	}
	return p
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// holding is a span, or a snapshot that is kept for its own sake.
type holding struct {
	at        time.Time
	spanKey   string
	snapshots []Snapshot
}

// holdings lists, newest first, what keeps snapshots alive. The latest snapshot
// is among them, since the next capture builds on it. It is called inside view.
func (l *ledger) holdings(p policy) []holding {
	holdings := make([]holding, 0, len(l.spans)+1)
	for _, span := range l.spans {
		h := holding{at: later(span.Started, span.Ended), spanKey: span.Key}
		undated := h.at.IsZero()
		for _, id := range span.ends() {
			if snapshot, ok := l.snapshots[id]; ok {
				if h.snapshots = append(h.snapshots, snapshot); undated {
					h.at = snapshot.Finished
				}
			}
		}
		if span.After == "" && h.at.After(p.running) {
			h.at = time.Now()
		}
		holdings = append(holdings, h)
	}
	var latest Snapshot
	for _, snapshot := range l.snapshots {
		if snapshot.Finished.After(p.recent) {
			holdings = append(holdings, holding{at: snapshot.Finished, snapshots: []Snapshot{snapshot}})
		}
		if snapshot.Finished.After(latest.Finished) {
			latest = snapshot
		}
	}
	if latest.ID != "" {
		holdings = append(holdings, holding{at: latest.Finished, snapshots: []Snapshot{latest}})
	}
	slices.SortFunc(holdings, func(a, b holding) int { return b.at.Compare(a.at) })
	return holdings
}

// cutoffFor returns the time after which all that is held fits in budget.
func cutoffFor(ctx context.Context, workspaces []*Workspace, p policy, budget int64) time.Time {
	type cost struct {
		at    time.Time
		bytes int64 // beyond what newer holdings need
	}
	var costs []cost
	for _, w := range workspaces {
		// A workspace that cannot be read counts as empty here, and fails in prune.
		_ = w.read(ctx, func(trees *tree.Reader) error {
			var holdings []holding
			err := w.ledger.view(func() error { holdings = w.ledger.holdings(p); return nil })
			m := newMarker(trees)
			for _, h := range holdings {
				before := m.Bytes
				if err := m.keepSnapshots(h.snapshots); err != nil {
					return err
				}
				costs = append(costs, cost{h.at, m.Bytes - before})
			}
			return err
		})
	}
	slices.SortFunc(costs, func(a, b cost) int { return b.at.Compare(a.at) })
	for _, c := range costs {
		if budget -= c.bytes; budget < 0 {
			return c.at
		}
	}
	return time.Time{}
}

// survivors is the part of a ledger that a policy keeps.
type survivors struct {
	spans     []Span
	snapshots map[ID]Snapshot
}

func (l *ledger) survivors(p policy) survivors {
	kept := survivors{snapshots: map[ID]Snapshot{}}
	for _, h := range l.holdings(p) {
		if !h.at.After(p.expired) {
			break
		}
		if h.spanKey != "" {
			kept.spans = append(kept.spans, l.spans[h.spanKey])
		}
		for _, snapshot := range h.snapshots {
			kept.snapshots[snapshot.ID] = snapshot
		}
	}
	return kept
}

func (l *ledger) isAll(kept survivors) bool {
	return len(kept.spans) == len(l.spans) && len(kept.snapshots) == len(l.snapshots)
}

func (s survivors) encode() [][]byte {
	records := make([][]byte, 0, len(s.snapshots)+len(s.spans))
	for _, snapshot := range s.snapshots {
		records = append(records, snapshot.encode())
	}
	for _, span := range s.spans {
		records = append(records, span.encode())
	}
	return records
}
