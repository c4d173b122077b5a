package wire

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
)

// Sessions reads the session list.
func Sessions(list gjson.Result) []dsh.Session {
	var sessions []dsh.Session
	for item := range list.Get("items").Values() {
		sessions = append(sessions, ReadSession(item))
	}
	return sessions
}

// ReadSession reads a row of the session list.
func ReadSession(item gjson.Result) dsh.Session {
	var session dsh.Session
	var chosenPreset string
	// One pass: most of a row is projections, which each Get of an absent field would scan again.
	for key, value := range item.All() {
		switch key.Str {
		case "sessionId":
			session.ID = strings.Clone(value.Str)
		case "parentSessionId":
			session.ParentID = strings.Clone(value.Str)
		case "cwd":
			session.Dir = strings.Clone(value.Str)
		case "agentPreset":
			session.Preset = strings.Clone(value.Str)
		case "running":
			session.Running = value.Bool()
		case "origin":
			session.Subagent = value.Str == "subagent"
		case "projections":
			chosenPreset = Text(value, "values.agentPreset")
		}
	}
	session.Preset = cmp.Or(chosenPreset, session.Preset)
	return session
}

// Sidebar reads the workspace list.
func Sidebar(list gjson.Result) dsh.Sidebar {
	sidebar := dsh.Sidebar{Archived: Strings(list.Get("archivedSessionIds"))}
	for item := range list.Get("items").Values() {
		sidebar.Workspaces = append(sidebar.Workspaces, dsh.Workspace{
			ID: Text(item, "workspaceId"), Dir: Text(item, "path"), SessionIDs: Strings(item.Get("sessionIds")),
		})
	}
	return sidebar
}

// Text copies a string out of a reply, so that keeping it does not keep the whole reply in memory.
func Text(value gjson.Result, path string) string {
	return strings.Clone(value.Get(path).Str)
}

// Strings copies an array of strings.
func Strings(array gjson.Result) []string {
	var values []string
	for _, value := range array.Array() {
		values = append(values, strings.Clone(value.Str))
	}
	return values
}

// ReadSetup reads what a session's projections say in both protocols: all but the model and the queue.
func ReadSetup(projections gjson.Result) dsh.Setup {
	return dsh.Setup{
		Title:      Text(projections, "title"),
		Permission: Text(projections, "permissions.currentValue"),
		// Pending means that the user has asked for the opposite, from the next step on.
		PlanMode: projections.Get("plan.active").Bool() != projections.Get("plan.pending").Bool(),
	}
}

// ReadQueue reads the items of a queue, as DSH's page gets them.
func ReadQueue(items gjson.Result) []dsh.Message {
	var messages []dsh.Message
	for _, item := range items.Array() {
		messages = append(messages, dsh.Message{ID: Text(item, "id"), Human: item.Get("placement").Str != "context"})
	}
	return messages
}

// ReadModel reads a model selection.
func ReadModel(selection gjson.Result) dsh.Model {
	return dsh.Model{
		Provider: Text(selection, "provider"), Model: Text(selection, "model"), ReasoningEffort: Text(selection, "reasoningEffort"),
	}
}

// ReadImage reads the reply to a request for an attachment.
func ReadImage(reply gjson.Result) dsh.Image {
	return dsh.Image{MediaType: Text(reply, "attachment.mediaType"), Name: Text(reply, "attachment.name"), Data: reply.Get("data").Str}
}

// CreateRequest asks for a new session. DSH takes a workspace or a folder, never both.
func CreateRequest(session dsh.NewSession) Object {
	request := With(With(Object{}, "sessionId", session.ID), "agentPreset", session.Preset)
	if session.WorkspaceID != "" {
		return With(request, "workspaceId", session.WorkspaceID)
	}
	return With(request, "cwd", session.Dir)
}

// PromptRequest queues a prompt, with its images first as DSH's own composer has them.
func PromptRequest(sessionID string, prompt dsh.Prompt) Object {
	content := []Object{}
	for _, image := range prompt.Images {
		content = append(content, With(Object{"type": "image", "mediaType": image.MediaType, "data": image.Data}, "name", image.Name))
	}
	if prompt.Text != "" {
		content = append(content, Object{"type": "text", "text": prompt.Text})
	}
	return With(Object{"sessionId": sessionID, "mode": "queue", "content": content}, "clientTimeZone", prompt.TimeZone)
}
