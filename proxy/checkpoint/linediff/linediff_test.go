package linediff

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func numbered(count int, changed ...int) string {
	var text strings.Builder
	for n := 1; n <= count; n++ {
		if slices.Contains(changed, n) {
			text.WriteString("new ")
		}
		fmt.Fprintln(&text, n)
	}
	return text.String()
}

func TestDistantEditsGetTheirOwnHunks(t *testing.T) {
	want := Result{Added: 3, Removed: 2, Hunks: []Hunk{
		{1, 1, []string{"-1", "+0", "+new 1", " 2", " 3", " 4"}},
		{69997, 69998, []string{" 69997", " 69998", " 69999", "-70000", "+new 70000"}},
	}}
	if got := Compare(numbered(70000), "0\n"+numbered(70000, 1, 70000)); !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v", got)
	}
}

func TestLongDiffsAreCutButCounted(t *testing.T) {
	got := Compare(numbered(9000), strings.Repeat("x", 9000)+"\n")
	if got.Added != 1 || got.Removed != 9000 || !got.Truncated || len(got.Hunks[0].Lines) != maxLines {
		t.Fatalf("+%d -%d, truncated %v", got.Added, got.Removed, got.Truncated)
	}
	if got := Compare("", strings.Repeat("说", 9000)); !got.Truncated || got.Hunks[0].Lines[0] != "+"+strings.Repeat("说", maxLineBytes/3)+"…" {
		t.Fatal("a long line was not cut")
	}
}

// Were the time to grow with the square of the size, this would outlast the test's timeout.
func TestAFileOfEqualLinesIsComparedInTime(t *testing.T) {
	zeros := strings.Repeat("0\n", 1<<19)
	if got := Compare("a\n"+zeros+zeros+"b\n", "b\n"+zeros+"a\n"); got.Removed-got.Added != 1<<19 {
		t.Fatalf("+%d -%d", got.Added, got.Removed)
	}
}

func FuzzEditScript(f *testing.F) {
	f.Add("a\nb\nc\na\nb\nb\na", "c\nb\na\r\nb\na\nc\n")
	f.Add("", "\xff\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		var old, current strings.Builder
		for _, l := range editScript(slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))) {
			if l.sign != '+' {
				old.WriteString(l.text)
			}
			if l.sign != '-' {
				current.WriteString(l.text)
			}
		}
		if old.String() != before || current.String() != after {
			t.Fatalf("the script turns %q into %q", &old, &current)
		}
	})
}
