package checkpoint

import (
	"reflect"
	"testing"
	"time"
)

func FuzzLedger(f *testing.F) {
	f.Add(Span{Key: "k", Kind: KindTurn, Turn: 3, Before: "a", Late: true, Started: time.Unix(5, 6)}.encode())
	f.Add(Snapshot{ID: "a", Files: 3, Finished: time.Unix(5, 6)}.encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second ledger
		first.reset()
		second.reset()
		_ = first.add(data) // A refused record must add nothing.
		for _, span := range first.spans {
			_ = second.add(span.encode())
		}
		for _, snapshot := range first.snapshots {
			_ = second.add(snapshot.encode())
		}
		if !reflect.DeepEqual(first.spans, second.spans) || !reflect.DeepEqual(first.snapshots, second.snapshots) {
			t.Fatalf("%x does not survive being written and read", data)
		}
	})
}
