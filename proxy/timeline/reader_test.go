package timeline

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"dsh-rollback/proxy/dsh"
)

// log is one session's events, and records where each read began.
type log struct {
	events []dsh.Event
	reads  []int64
}

func (l *log) Sessions(context.Context) ([]dsh.Session, error) { return []dsh.Session{{ID: "s"}}, nil }

func (l *log) Session(_ context.Context, id string) (dsh.Session, error) {
	return dsh.Session{ID: id}, nil
}

func (l *log) Running(context.Context) ([]string, error) { return nil, nil }

func (l *log) History(_ context.Context, _ string, after int64) (dsh.History, error) {
	l.reads = append(l.reads, after)
	return dsh.History{Events: l.events[min(int(after+1), len(l.events)):], LastSeq: int64(len(l.events) - 1)}, nil
}

func (l *log) add(events ...dsh.Event) {
	for _, event := range events {
		event.Seq = int64(len(l.events))
		event.Time = time.UnixMilli(1000 + event.Seq)
		l.events = append(l.events, event)
	}
}

func start(turn int) dsh.Event { return dsh.Event{Kind: dsh.TurnStart, Turn: turn} }
func human(id string) dsh.Event {
	return dsh.Event{Kind: dsh.Input, Message: dsh.Message{ID: id, Human: true, Text: id}}
}

var (
	injected = dsh.Event{Kind: dsh.Input, Message: dsh.Message{ID: "context"}}
	answer   = dsh.Event{Kind: dsh.Answer, Message: dsh.Message{ID: "answer"}}
	toolCall = dsh.Event{Kind: dsh.ToolCall}
	end      = dsh.Event{Kind: dsh.TurnEnd}
)

func read(t *testing.T, reader *Reader) Timeline {
	t.Helper()
	timeline, err := reader.Timeline(t.Context(), "s")
	if err != nil {
		t.Fatal(err)
	}
	return timeline
}

func TestTurnsAndPrompts(t *testing.T) {
	source := &log{}
	source.add(start(1), human("a"), injected, answer, toolCall, toolCall, human("steer"), end)
	source.add(start(2), injected, answer, human("into a goal's turn"), end)
	source.add(start(3), end, human("between turns"))
	source.add(start(4), human("left over"), human("b"), answer, end)
	turns := read(t, NewReader(source)).Turns

	if got := turns[0]; got.Key != "a@1000" || got.Opening().Text != "a" || !got.Prompts[1].Steer || got.FirstToolCall.UnixMilli() != 1004 {
		t.Errorf("a prompted turn: %+v", got)
	}
	if got := turns[1]; got.Key != "context@1008" || got.Opening().Text != "" || !got.Prompts[0].Steer {
		t.Errorf("a turn that DSH started: %+v", got)
	}
	if got := turns[2]; got.Key != "turn-3@1013" || len(got.Prompts) != 0 {
		t.Errorf("a turn with no message: %+v", got)
	}
	if got := turns[3]; got.Opening().Text != "b" || !got.Prompts[0].Steer {
		t.Errorf("a turn with steering from a stopped one: %+v", got)
	}
}

func TestOnlyTheNewEndIsFetched(t *testing.T) {
	source := &log{}
	reader := NewReader(source)
	source.add(start(1), human("a"))
	earlier := read(t, reader)
	source.add(human("b"), end)
	later := read(t, reader)

	if !slices.Equal(source.reads, []int64{-1, 1}) {
		t.Errorf("read from %v", source.reads)
	}
	if !earlier.Open() || len(earlier.Last().Prompts) != 1 || later.Open() || len(later.Last().Prompts) != 2 {
		t.Errorf("earlier %+v, later %+v", earlier, later)
	}
}

func TestALogThatLostItsEndIsReadAgain(t *testing.T) {
	source := &log{}
	reader := NewReader(source)
	source.add(start(1), human("a"), end, start(2), human("b"), end)
	read(t, reader)
	source.events = source.events[:3]
	if got := read(t, reader); len(got.Turns) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestExcerptCutsBetweenCharacters(t *testing.T) {
	turn := Turn{Prompts: []Prompt{{Message: dsh.Message{Text: strings.Repeat("说", 200)}}}}
	if got, want := turn.Excerpt(), strings.Repeat("说", 120)+"…"; got != want {
		t.Errorf("got %q", got)
	}
}
