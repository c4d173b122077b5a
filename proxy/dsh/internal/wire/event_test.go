package wire

import (
	"reflect"
	"testing"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
)

func TestReadEventTellsPromptsFromContext(t *testing.T) {
	for name, c := range map[string]struct {
		data string
		want dsh.Message
	}{
		"a prompt with attachments": {
			`{"id":"m","source":{"kind":"user"},"content":[{"type":"image","attachment":{"attachmentId":"a"}},{"type":"file"},{"type":"text","text":"看\n"}]}`,
			dsh.Message{ID: "m", Human: true, Text: "看\n", Images: []dsh.Attachment{dsh.Attachment(`{"attachmentId":"a"}`)}, Files: 1},
		},
		"added context": {`{"id":"m","source":{"kind":"plugin"},"content":[{"type":"text","text":"x"}]}`, dsh.Message{ID: "m"}},
	} {
		event, ok := ReadEvent(gjson.Parse(`{"type":"user/message","surfaceOp":"append","data":` + c.data + `}`))
		if !ok || !reflect.DeepEqual(event.Message, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, event.Message, c.want)
		}
	}
}

func TestReadEventDropsWhatCompactionWrote(t *testing.T) {
	if _, ok := ReadEvent(gjson.Parse(`{"type":"user/message","surfaceOp":{"op":"replace"},"data":{"source":{"kind":"user"}}}`)); ok {
		t.Error("a replacement passed for a prompt")
	}
}
