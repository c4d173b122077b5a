package dsh

import (
	"encoding/json"
	"time"
)

// History is the end of a session's log.
type History struct {
	Events  []Event // oldest first
	LastSeq int64   // of any kind of event; -1 for an empty log
}

// EventKind names the few kinds of event that matter here. Hosts drop all others.
type EventKind int

// The kinds of Event.
const (
	TurnStart EventKind = iota + 1
	TurnEnd
	// Input is a user-role message: the user's own, or context that DSH added.
	Input
	// Answer is a message from the model.
	Answer
	ToolCall
	// StepStart and StepEnd enclose one request to the model and the tool calls in its answer.
	StepStart
	StepEnd
)

// Event is one entry in a session's log.
type Event struct {
	Kind    EventKind
	Seq     int64
	Time    time.Time
	Turn    int     // of TurnStart and TurnEnd
	Message Message // of Input; an Answer has only the ID
}

// Message is a message in the log. Its ID survives forks and format migrations.
type Message struct {
	ID    string
	Human bool // typed by the user. Only then are the fields below set
	Text  string
	// TimeZone is the zone that the user's browser gave, if any.
	TimeZone string
	Images   []Attachment
	// Files counts attachments that are not images. DSH cannot send those again.
	Files int
}

// Attachment is DSH's reference to a stored image, as the log has it.
type Attachment = json.RawMessage
