package rewind

import (
	"errors"
	"fmt"
)

// ErrUnfinished marks a failure after which something has changed. Recovery settles it.
var ErrUnfinished = errors.New("the rewind is unfinished, and will be taken up again")

// Code is a stable name for why a rewind was refused. docs/api.md lists them.
type Code string

// The codes of refusals.
const (
	InvalidArgs       Code = "invalid-args"
	AgentRunning      Code = "agent-running"
	AgentBusy         Code = "agent-busy"
	TurnOpen          Code = "turn-open"
	SubagentSession   Code = "subagent-session"
	TurnUnavailable   Code = "turn-unavailable"
	NothingToRemove   Code = "nothing-to-remove"
	TurnNotFound      Code = "turn-not-found"
	TurnNotCompleted  Code = "turn-not-completed"
	UndoNotFound      Code = "undo-not-found"
	VersionNotFound   Code = "version-not-found"
	AlreadyUndone     Code = "already-undone"
	NoCheckpoint      Code = "no-checkpoint"
	NeedsConfirmation Code = "needs-confirmation"
	PlanStale         Code = "plan-stale"
	WorkspaceBusy     Code = "workspace-busy"
)

// RefusedError is a request that cannot be granted. Nothing has changed.
type RefusedError struct {
	Code    Code
	Message string
}

func (r *RefusedError) Error() string { return r.Message }

// Refuse returns a RefusedError with a formatted message.
func Refuse(code Code, format string, args ...any) error {
	return &RefusedError{Code: code, Message: fmt.Sprintf(format, args...)}
}
