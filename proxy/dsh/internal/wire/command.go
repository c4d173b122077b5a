package wire

import (
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
)

// CallFunc makes a call that is named as in "session.fork".
type CallFunc func(ctx context.Context, method string, request Object) (gjson.Result, error)

// RunCommand runs a slash command.
func RunCommand(ctx context.Context, call CallFunc, sessionID, line string) error {
	reply, err := call(ctx, "commands.execute", Object{"agentId": sessionID, "line": line, "images": []any{}})
	if Refused(err, "arguments-invalid") { // Later versions renamed the last argument.
		reply, err = call(ctx, "commands.execute", Object{"agentId": sessionID, "line": line, "submittedAttachments": []any{}})
	}
	switch {
	case err != nil:
		return err
	case !reply.IsObject():
		return fmt.Errorf("%s: %w", line, dsh.ErrUnsupported)
	case reply.Get("result.kind").Str != "success":
		return fmt.Errorf("%s: %s", line, reply.Get("result.text").Str)
	}
	return nil
}
