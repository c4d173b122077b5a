package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"
)

// Kind is what happened during a span.
type Kind string

// The kinds of span.
const (
	KindTurn       Kind = "turn"
	KindBackground Kind = "background"
	KindRestore    Kind = "restore"
)

// Span is a stretch of a workspace's history between two snapshots. Spans are
// what retention keeps and drops, and they keep their snapshots alive.
type Span struct {
	Key     string
	Kind    Kind
	Session string
	Turn    int
	Label   string
	Follows string // the caller's own
	// After is "" while the span is open.
	Before, After ID
	Late          bool
	// Unwatched means that After was taken well after the turn ended.
	Unwatched      bool
	Started, Ended time.Time
	// Changed counts the paths that differ between Before and After.
	Changed int
}

var errNoKey = errors.New("a span needs a key")

// PutSpan records a span durably, in place of any with the same key, and counts
// its changes. It fails with ErrMissing if one of its snapshots is gone.
func (w *Workspace) PutSpan(span Span) error {
	if span.Key == "" {
		return errNoKey
	}
	defer w.use()()
	if span.Before != "" && span.After != "" {
		changes, err := w.Changes(context.Background(), span.Before, span.After)
		if err != nil {
			return err
		}
		span.Changed = len(changes)
	}
	if err := w.makeHome(); err != nil {
		return err
	}
	return w.ledger.update(func() error {
		for _, id := range span.ends() {
			if _, err := w.ledger.snapshot(id); err != nil {
				return err
			}
		}
		return w.ledger.log.Append(span.encode())
	})
}

func (s Span) ends() []ID {
	return slices.DeleteFunc([]ID{s.Before, s.After}, func(id ID) bool { return id == "" })
}

// Spans lists all spans by Started, those of other processes included. It never
// waits for a capture or restore.
func (w *Workspace) Spans() (spans []Span, err error) {
	defer w.use()()
	if w.hasJournal() {
		w.recoverIfFree()
	}
	l := w.ledger
	err = l.view(func() error {
		if l.sorted == nil {
			l.sorted = slices.AppendSeq(make([]Span, 0, len(l.spans)), maps.Values(l.spans))
			slices.SortFunc(l.sorted, compareSpans)
		}
		spans = slices.Clone(l.sorted)
		return nil
	})
	return spans, err
}

func compareSpans(a, b Span) int {
	if order := a.Started.Compare(b.Started); order != 0 {
		return order
	}
	return cmp.Compare(a.Key, b.Key)
}

// Span returns the span with a key. It first lets a restore under that key end,
// or settles one that was cut short, so the answer says whether it took place.
func (w *Workspace) Span(key string) (span Span, found bool, err error) {
	defer w.use()()
	if w.hasJournal() {
		if err := w.settle(key); err != nil {
			return span, false, err
		}
	}
	return w.ledger.span(key)
}

func (l *ledger) span(key string) (span Span, found bool, err error) {
	err = l.view(func() error {
		span, found = l.spans[key]
		return nil
	})
	return span, found, err
}
