package dsh

import (
	"slices"

	"github.com/tidwall/gjson"
)

// sessionFields maps each call that can start a turn to the place in its body that names the session.
var sessionFields = map[string]string{
	"/api/session.prompt":  "payload.sessionId",
	"/api/subagent.prompt": "payload.childSessionId",
	"/api/goal.create":     "payload.sessionId",
	"/api/goal.edit":       "payload.sessionId",
	"/api/goal.resume":     "payload.sessionId",

	"/api/session/prompt":   "payload.args.request.sessionId",
	"/api/subagents/prompt": "payload.args.request.childSessionId",

	"/api/commands/execute": "payload.args.agentId",
	"/api/goals/create":     "payload.args.agentId",
	"/api/goals/edit":       "payload.args.agentId",
	"/api/goals/resume":     "payload.args.agentId",
}

// StartsTurn reports whether a POST to path can start a turn: a prompt, a slash command or a goal.
func StartsTurn(path string) bool {
	_, ok := sessionFields[path]
	return ok
}

// TurnRequest is a browser's request that can start a turn.
type TurnRequest struct {
	SessionID     string
	before, after []byte // the body around the quoted id
}

// ParseTurnRequest finds the session in a request. It only scans the body, which may be huge.
func ParseTurnRequest(path string, body []byte) (TurnRequest, bool) {
	field, ok := sessionFields[path]
	if !ok {
		return TurnRequest{}, false
	}
	id := gjson.GetBytes(body, field)
	if id.Type != gjson.String || id.Str == "" {
		return TurnRequest{}, false
	}
	return TurnRequest{SessionID: id.Str, before: body[:id.Index], after: body[id.Index+len(id.Raw):]}, true
}

// Readdress returns a copy of the body that names another session.
func (r TurnRequest) Readdress(sessionID string) []byte {
	return slices.Concat(r.before, gjson.AppendJSONString(nil, sessionID), r.after)
}
