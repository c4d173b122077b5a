package wire

import (
	"fmt"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
)

// RunCommand runs a slash command through execute, which makes the call commands/execute with the given arguments.
func RunCommand(execute func(args Object) (gjson.Result, error), sessionID, line string) error {
	reply, err := execute(Object{"agentId": sessionID, "line": line, "images": []any{}})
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
