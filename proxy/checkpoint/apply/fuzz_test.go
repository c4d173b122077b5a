package apply

import (
	"testing"

	"dsh-rollback/proxy/checkpoint/pack"
)

func FuzzJournal(f *testing.F) {
	f.Add(Intent{"key", "rescue", "result", pack.Hash{1}, pack.Hash{2}, true}.encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		intent, err := decodeIntent(data)
		if err != nil {
			return
		}
		encoded := intent.encode()
		if again, err := decodeIntent(encoded); err != nil || again != intent {
			t.Fatalf("got %+v, %v; want %+v", again, err, intent)
		}
		if _, err := decodeIntent(encoded[:len(encoded)-1]); err == nil {
			t.Fatal("a record cut short was accepted")
		}
	})
}
