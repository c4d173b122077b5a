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
			t.Key = t.key(event.Message.ID)
		}
		if event.Message.Human {
			t.addPrompt(event.Message)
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
		t.Key = t.key(fmt.Sprint("turn-", t.Number))
	}
}

// key includes the start, because a Branch in DSH 0.1.5 runs the next prompt again under its old id.
func (t *Turn) key(messageID string) string {
	return fmt.Sprintf("%s@%d", messageID, t.Start.UnixMilli())
}

func (t *Turn) addPrompt(message dsh.Message) {
	prompt := Prompt{Message: message, Steer: t.AnswerID != ""}
	t.Prompts = slices.Clone(t.Prompts)
	if n := len(t.Prompts); n > 0 && !prompt.Steer {
		// DSH puts steering that a stopped turn left over ahead of the prompt.
		t.Prompts[n-1].Steer = true
	}
	t.Prompts = append(t.Prompts, prompt)
}

// stopped returns the timeline with its open turn ended at its latest step.
func (t Timeline) stopped() Timeline {
	t.Turns = slices.Clone(t.Turns)
	last := &t.Turns[len(t.Turns)-1]
	last.end(last.rested)
	return t
}
