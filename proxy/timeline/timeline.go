// Package timeline reads a session's log as a list of turns and their prompts.
package timeline

import (
	"fmt"
	"slices"
	"time"

	"dsh-rollback/proxy/dsh"
)

// noSeq is DSH's seq for "before the first event".
const noSeq = -1

// Timeline is a session's turns, oldest first. It is never changed in place.
type Timeline struct {
	Turns   []Turn
	LastSeq int64
}

// Turn is everything from a turn/start to its turn/end.
type Turn struct {
	Number int
	// Key is the turn's identity, the same in every fork: the id of its first
	// message, and its start. It is empty until there is one or the turn has ended.
	Key      string
	Prompts  []Prompt
	AnswerID string

	StartSeq, EndSeq          int64
	Start, FirstToolCall, End time.Time
	// rested is when the latest step ended, if no other has begun.
	rested time.Time
}

// Prompt is a message from the user.
type Prompt struct {
	dsh.Message
	Steer bool // sent while the turn ran
}

// Ended reports whether the turn is over.
func (t Turn) Ended() bool { return !t.End.IsZero() }

// Unclosed reports whether the turn is over but has no turn/end, so that no fork
// can end with it. DSH 0.1.0 leaves a turn so if it is stopped while it waits for the model.
func (t Turn) Unclosed() bool { return t.Ended() && t.EndSeq == noSeq }

// Opening returns the prompt that started the turn. It is empty if DSH started it.
func (t Turn) Opening() dsh.Message {
	for _, prompt := range t.Prompts {
		if !prompt.Steer {
			return prompt.Message
		}
	}
	return dsh.Message{}
}

// Excerpt returns the start of the opening prompt, to know the turn by.
func (t Turn) Excerpt() string {
	const length = 120
	text := t.Opening().Text
	if excerpt := fmt.Sprintf("%.*s", length, text); len(excerpt) < len(text) {
		return excerpt + "…"
	}
	return text
}

// Last returns the latest turn, or the zero Turn if there is none.
func (t Timeline) Last() Turn {
	if len(t.Turns) == 0 {
		return Turn{EndSeq: noSeq}
	}
	return t.Turns[len(t.Turns)-1]
}

// Open reports whether the latest turn has not ended.
func (t Timeline) Open() bool { return len(t.Turns) > 0 && !t.Last().Ended() }

// Index returns the position of the turn with that number, or -1.
func (t Timeline) Index(number int) int {
	return slices.IndexFunc(t.Turns, func(turn Turn) bool { return turn.Number == number })
}

// IndexOfSeq returns the position of the ended turn that holds seq, or -1.
func (t Timeline) IndexOfSeq(seq int64) int {
	return slices.IndexFunc(t.Turns, func(turn Turn) bool {
		return turn.Ended() && turn.StartSeq <= seq && seq <= turn.EndSeq
	})
}

// Prefix returns the timeline of a fork that keeps the first n turns.
func (t Timeline) Prefix(n int) Timeline {
	prefix := Timeline{Turns: t.Turns[:n:n]}
	prefix.LastSeq = prefix.Last().EndSeq
	return prefix
}

// Shared returns how many turns two timelines have in common.
func (t Timeline) Shared(other Timeline) int {
	n := 0
	for n < len(t.Turns) && n < len(other.Turns) && t.Turns[n].Key == other.Turns[n].Key {
		n++
	}
	return n
}
