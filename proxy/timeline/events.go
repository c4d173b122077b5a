package timeline

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"dsh-rollback/proxy/dsh"
)

// extend returns the timeline with the events that follow it.
func (t Timeline) extend(history dsh.History) Timeline {
	t.LastSeq = history.LastSeq
	if len(history.Events) == 0 {
		return t
	}
	t.Turns = slices.Clone(t.Turns)
	for _, event := range history.Events {
		switch {
		case event.Kind == dsh.TurnStart:
			if t.Open() {
				last := &t.Turns[len(t.Turns)-1]
				last.end(cmp.Or(last.rested, event.Time))
			}
			t.Turns = append(t.Turns, Turn{Number: event.Turn, StartSeq: event.Seq, EndSeq: noSeq, Start: event.Time})
		case len(t.Turns) > 0 && t.Last().EndSeq == noSeq:
			t.Turns[len(t.Turns)-1].add(event)
		}
	}
	return t
}

func (t *Turn) add(event dsh.Event) {
	switch event.Kind {
	case dsh.Input:
		if t.Key == "" {
			t.Key = event.Message.ID
		}
		if event.Message.Human {
			steer := len(t.Prompts) > 0 || t.AnswerID != ""
			t.Prompts = append(slices.Clip(t.Prompts), Prompt{Message: event.Message, Steer: steer})
		}
	case dsh.Answer:
		t.AnswerID = event.Message.ID
	case dsh.ToolCall:
		if t.FirstToolCall.IsZero() {
			t.FirstToolCall = event.Time
		}
	case dsh.TurnEnd:
		t.EndSeq = event.Seq
		t.end(event.Time)
	case dsh.StepStart:
		t.rested = time.Time{}
	case dsh.StepEnd:
		t.rested = event.Time
	case dsh.TurnStart: // starts another turn
	}
}

func (t *Turn) end(at time.Time) {
	t.End = at
	if t.Key == "" {
		t.Key = fmt.Sprintf("turn-%d-%d", t.Number, t.Start.UnixMilli())
	}
}

// stopped returns the timeline with its open turn ended at its latest step.
func (t Timeline) stopped() Timeline {
	t.Turns = slices.Clone(t.Turns)
	last := &t.Turns[len(t.Turns)-1]
	last.end(last.rested)
	return t
}
