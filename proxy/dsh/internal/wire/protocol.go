package wire

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/google/uuid"

	"dsh-rollback/proxy/dsh"
)

// Protocol is one of the ways in which DSH is spoken to.
type Protocol string

// The protocols.
const (
	APIProxy Protocol = "apiproxy" // up to 0.1.1
	Remote   Protocol = "remote"   // from 0.1.2
)

// Address turns a call named as in "session.fork" into the protocol's endpoint and payload.
// A nil request stands for a Remote method without arguments.
func (p Protocol) Address(method string, request Object) (endpoint string, payload Object) {
	namespace, name, _ := strings.Cut(method, ".")
	if p == APIProxy && namespace != "commands" {
		return method, request
	}
	// The keys of args are the names of the parameters in DSH's source.
	args := Object{"request": request}
	switch {
	case request == nil:
		args = Object{}
	case namespace == "commands" || namespace == "settings":
		args = request
	case method == "session.list":
		args = Object{"_request": request}
	case method == "session.prompt":
		request = maps.Clone(request)
		request["requestId"] = uuid.NewString() // DSH acknowledges and drops an id that it has seen.
		args["request"] = request
	}
	return namespace + "/" + name, Object{"args": args}
}

// Detect finds out which protocol DSH speaks. It needs no login: only the
// Remote protocol has one, and asks for it before it looks at the call.
func (c *Client) Detect(ctx context.Context) (Protocol, error) {
	_, err := c.Call(ctx, "", "host.describe", Object{})
	switch {
	case err == nil:
		return APIProxy, nil
	case errors.Is(err, dsh.ErrUnauthorized):
		return Remote, nil
	case !errors.Is(err, dsh.ErrUnsupported):
		return "", err
	}
	// A deployment may have switched the login off.
	endpoint, payload := Remote.Address("session.list", Object{})
	if _, err := c.Call(ctx, "", endpoint, payload); err == nil {
		return Remote, nil
	}
	// DSH too answers like this for a moment while it starts.
	return "", fmt.Errorf("%w: the server at %s does not speak its protocol", dsh.ErrUnreachable, c.origin)
}
