package checkpoint

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"dsh-rollback/proxy/checkpoint/filelock"
	"dsh-rollback/proxy/checkpoint/record"
)

// ledger is a workspace's log of snapshots and spans. It has a lock of its own,
// so that recording a span never waits for a capture.
type ledger struct {
	appending *filelock.Lock

	mu        sync.Mutex
	log       record.Log
	snapshots map[ID]Snapshot
	spans     map[string]Span
	sorted    []Span // nil until asked for
}

// view calls look with the ledger up to date and still.
func (l *ledger) view(look func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.log.Read(l.reset, l.add); err != nil {
		return fmt.Errorf("read the checkpoint ledger: %w", err)
	}
	return look()
}

// update is view with other writers shut out.
func (l *ledger) update(change func() error) error {
	unlock, err := l.appending.Acquire(context.Background())
	if err != nil {
		return err
	}
	defer unlock()
	return l.view(change)
}

func (l *ledger) append(records ...[]byte) error {
	return l.update(func() error { return l.log.Append(records...) })
}

func (l *ledger) reset() { l.snapshots, l.spans, l.sorted = map[ID]Snapshot{}, map[string]Span{}, nil }

func (l *ledger) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.log.Rewind()
	l.reset()
}

// snapshot is called inside view.
func (l *ledger) snapshot(id ID) (Snapshot, error) {
	snapshot, ok := l.snapshots[id]
	if !ok {
		return snapshot, fmt.Errorf("%w: there is no snapshot %q", ErrMissing, id)
	}
	return snapshot, nil
}

// The first field of a ledger record.
const (
	snapshotRecord = iota + 1
	spanRecord
)

func (l *ledger) add(data []byte) error {
	fields := record.Decode(data)
	switch fields.Uint() {
	case snapshotRecord:
		if snapshot := decodeSnapshot(fields); fields.Err() == nil {
			l.snapshots[snapshot.ID] = snapshot
		}
	case spanRecord:
		if span := decodeSpan(fields); fields.Err() == nil {
			l.spans[span.Key], l.sorted = span, nil
		}
	default:
		fields.Fail()
	}
	return fields.Err()
}

func (s Snapshot) encode() []byte {
	var out record.Encoder
	out.Uint(snapshotRecord)
	out.Text(string(s.ID))
	encodeTime(&out, s.started)
	encodeTime(&out, s.Finished)
	out.Uint(uint64(s.Files))
	out.Text(s.Head.Ref)
	out.Text(s.Head.Commit)
	out.Raw(s.tree[:])
	return out
}

func decodeSnapshot(fields *record.Decoder) Snapshot {
	s := Snapshot{ID: ID(fields.Text()), started: decodeTime(fields), Finished: decodeTime(fields), Files: int(fields.UpTo(math.MaxInt32))}
	s.Head.Ref, s.Head.Commit = fields.Text(), fields.Text()
	fields.Raw(s.tree[:])
	return s
}

func (s Span) encode() []byte {
	var out record.Encoder
	out.Uint(spanRecord)
	for _, text := range []string{s.Key, string(s.Kind), s.Session, s.Label, s.Follows, string(s.Before), string(s.After)} {
		out.Text(text)
	}
	out.Int(int64(s.Turn))
	out.Int(int64(s.Changed))
	out.Bool(s.Late)
	out.Bool(s.Unwatched)
	encodeTime(&out, s.Started)
	encodeTime(&out, s.Ended)
	return out
}

func decodeSpan(fields *record.Decoder) Span {
	return Span{
		Key: fields.Text(), Kind: Kind(fields.Text()), Session: fields.Text(), Label: fields.Text(), Follows: fields.Text(),
		Before: ID(fields.Text()), After: ID(fields.Text()),
		Turn: int(fields.Int()), Changed: int(fields.Int()), Late: fields.Bool(), Unwatched: fields.Bool(),
		Started: decodeTime(fields), Ended: decodeTime(fields),
	}
}

func encodeTime(out *record.Encoder, t time.Time) {
	if t.IsZero() {
		out.Int(0)
	} else {
		out.Int(t.UnixNano())
	}
}

func decodeTime(fields *record.Decoder) time.Time {
	if nanoseconds := fields.Int(); nanoseconds != 0 {
		return time.Unix(0, nanoseconds)
	}
	return time.Time{}
}
