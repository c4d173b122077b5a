package rewind

import "time"

// state is how far an operation has come.
type state string

const (
	begun      state = "begun"      // files and a fork may exist; a crash takes them back
	committed  state = "committed"  // it counts; the source may still need archiving
	finished   state = "finished"   // nothing is left to do
	abandoning state = "abandoning" // it does not count; files or a fork may still need taking back
	abandoned  state = "abandoned"  // nothing is left of it
)

// Operation is one rewind, as the journal keeps it.
type Operation struct {
	ID    string    `json:"id"`
	State state     `json:"state"`
	Kind  Kind      `json:"kind"`
	Time  time.Time `json:"time"`
	Dir   string    `json:"dir"`
	// Files says that the store has a span with this ID as its key, once the files are restored.
	Files  bool   `json:"files,omitempty"`
	Undoes string `json:"undoes,omitempty"`

	// From is the session that was rewound and To the one where the conversation
	// continues. They are the same if only files changed.
	From       string `json:"from"`
	To         string `json:"to,omitempty"`
	KeepSource bool   `json:"keepSource,omitempty"`

	// Parent is the key of the last turn that From and To share, and Dropped has
	// those of From's later turns, the first of which started at DroppedAt.
	Parent    string    `json:"parent,omitempty"`
	Dropped   []string  `json:"dropped,omitempty"`
	DroppedAt time.Time `json:"droppedAt,omitzero"`

	// Child is set if To is a session made for this operation.
	Child *child `json:"child,omitempty"`
}

// child is enough to recognise a new session whose id was never received.
type child struct {
	// Of is the session to fork, and Siblings include the forks that it already had.
	Of       string   `json:"of,omitempty"`
	Siblings []string `json:"siblings,omitempty"`
	// LastTurn is the key of the last turn that it inherits.
	LastTurn string `json:"lastTurn,omitempty"`
}

func (op Operation) counts() bool { return op.State == committed || op.State == finished }

func (op Operation) settled() bool { return op.State == finished || op.State == abandoned }

func (op Operation) filesOnly() bool { return op.From == op.To }

func (op Operation) replacesSource() bool { return !op.filesOnly() && !op.KeepSource }

// sourceLastTurn is the key of From's last turn at the time.
func (op Operation) sourceLastTurn() string {
	if len(op.Dropped) == 0 {
		return op.Parent
	}
	return op.Dropped[len(op.Dropped)-1]
}
