package checkpoint

import (
	"os"
	"strings"
	"testing"
	"time"
)

// releasedStates are the files before, between and after the two turns in the recorded store.
func releasedStates() []files {
	text, large := strings.Repeat("a line of source\n", 200), strings.Repeat("0123456789abcdef", 160<<10)
	return []files{
		{".gitignore": "secret\n", "文档/说明.md": text, "large": large, "link": "->large", "empty": "/"},
		{".gitignore": "secret\n", "文档/说明.md": text + "an edit\n", "large": "edit" + large[4:], "link": "->文档"},
		{".gitignore": "secret\n", "文档": "now a file"},
	}
}

func TestAStoreOfFormat1OpensWhole(t *testing.T) {
	f := newFixture(t, files{"secret": "never stored"})
	f.ok(os.CopyFS(f.w.home, os.DirFS("../../testdata/stores/format-1")))
	f.verifies()
	spans, err := f.w.Spans()
	if f.ok(err); len(spans) != 2 {
		t.Fatalf("got %+v", spans)
	}
	want := Span{
		Key: "second", Kind: KindTurn, Session: "session", Turn: 2, Label: "第二轮", Follows: "first", Late: true, Changed: 4,
		Before: spans[0].After, After: spans[1].After, Started: time.Unix(3, 0), Ended: time.Unix(4, 0),
	}
	if spans[1] != want {
		t.Errorf("got %+v, want %+v", spans[1], want)
	}
	for i, id := range []ID{spans[0].Before, spans[0].After, spans[1].After} {
		f.rewind(Interval{From: id})
		state := releasedStates()[i]
		state["secret"] = "never stored"
		f.holds(state)
	}
}
