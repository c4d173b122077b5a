package rewind

import (
	"fmt"
	"testing"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

// span runs between two seconds, which also name its snapshots.
func span(from, to int64) checkpoint.Span {
	return checkpoint.Span{
		Key: fmt.Sprint(from), Before: checkpoint.ID(fmt.Sprint(from)), After: checkpoint.ID(fmt.Sprint(to)),
		Started: time.Unix(from, 0), Ended: time.Unix(to, 0),
	}
}

func TestPlanRequest(t *testing.T) {
	missing := checkpoint.Span{}
	unended, unwatched, late := span(1, 2), span(1, 2), span(2, 5)
	unended.After, unwatched.Unwatched, late.Late = "", true, true
	besideSubagents := span(1, 2)
	besideSubagents.Follows = "an earlier turn"
	type spans = []checkpoint.Span

	for _, test := range []struct {
		name                    string
		own, others, neighbours spans
		undo, contested         string
	}{
		{name: "plain turns", own: spans{span(1, 2), span(5, 6)}, others: spans{span(3, 4)}, undo: "[{1 2} {5 6}]", contested: "[]"},
		{name: "turns with no checkpoint", own: spans{span(1, 2), missing, missing, span(5, 6)}, undo: "[{1 2} {2 5} {5 6}]", contested: "[{2 5}]"},
		{name: "the last has none", own: spans{span(1, 2), missing}, undo: "[{1 2} {2 }]", contested: "[{2 }]"},
		{name: "an end with none", own: spans{unended, missing, span(5, 6)}, undo: "[{1 5} {5 6}]", contested: "[{1 5}]"},
		{name: "an end that went unseen", own: spans{unwatched}, undo: "[{1 2}]", contested: "[{1 2}]"},
		{name: "an earlier turn's subagents", own: spans{besideSubagents}, undo: "[{1 2}]", contested: "[{1 2}]"},
		{name: "another session within", own: spans{span(1, 9)}, others: spans{span(2, 3)}, undo: "[{1 9}]", contested: "[{2 3}]"},
		{name: "another session across the start", own: spans{span(2, 9)}, others: spans{span(1, 3)}, undo: "[{2 9}]", contested: "[{2 3}]"},
		{name: "another session's late checkpoint", own: spans{span(1, 9)}, others: spans{late}, undo: "[{1 9}]", contested: "[{1 5}]"},
		{name: "a session in a subfolder", own: spans{span(1, 4), span(7, 8)}, neighbours: spans{span(2, 3)}, undo: "[{1 4} {7 8}]", contested: "[{1 4}]"},
	} {
		request := effects{spans: test.own}.planRequest(test.others, test.neighbours)
		if undo, contested := fmt.Sprint(request.Undo), fmt.Sprint(request.Contested); undo != test.undo || contested != test.contested {
			t.Errorf("%s: undo %s, contested %s", test.name, undo, contested)
		}
	}
}
