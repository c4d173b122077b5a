package wire

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
)

var eventKinds = map[string]dsh.EventKind{
	"turn/start":        dsh.TurnStart,
	"turn/end":          dsh.TurnEnd,
	"user/message":      dsh.Input,
	"assistant/message": dsh.Answer,
	"tool/call":         dsh.ToolCall,
	"step/start":        dsh.StepStart,
	"step/end":          dsh.StepEnd,
}

// ReadEvent reads an entry of the log. It reports false for those that do not matter here.
func ReadEvent(entry gjson.Result) (dsh.Event, bool) {
	kind, ok := eventKinds[entry.Get("type").Str]
	// An operation that is an object is compaction's: it rewrites what the model sees, and nobody said it.
	if !ok || entry.Get("surfaceOp").IsObject() {
		return dsh.Event{}, false
	}
	event := dsh.Event{Kind: kind, Seq: entry.Get("seq").Int(), Time: time.UnixMilli(entry.Get("time").Int())}
	switch kind {
	case dsh.TurnStart, dsh.TurnEnd:
		event.Turn = int(entry.Get("data.turn").Int())
	case dsh.Input:
		event.Message = ReadMessage(entry.Get("data"))
	case dsh.Answer:
		event.Message.ID = Text(entry, "data.message.id")
	case dsh.ToolCall, dsh.StepStart, dsh.StepEnd:
	}
	return event, true
}

// ReadMessage reads a user-role message, from the log or from an inbox.
func ReadMessage(data gjson.Result) dsh.Message {
	message := dsh.Message{ID: Text(data, "id"), Human: data.Get("source.kind").Str == "user"}
	if !message.Human {
		return message
	}
	var text strings.Builder
	for block := range data.Get("content").Values() {
		switch block.Get("type").Str {
		case "text":
			text.WriteString(block.Get("text").Str)
		case "image":
			message.Images = append(message.Images, dsh.Attachment(block.Get("attachment").Raw))
		default:
			message.Files++
		}
	}
	message.Text = text.String()
	message.TimeZone = Text(data, "source.clientTimeZone")
	return message
}
