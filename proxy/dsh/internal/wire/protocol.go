package wire

import (
	"context"
	"errors"
	"fmt"

	"dsh-rollback/proxy/dsh"
)

// Protocol is one of the ways in which DSH is spoken to.
type Protocol string

// The protocols.
const (
	APIProxy Protocol = "apiproxy" // up to 0.1.1
	Remote   Protocol = "remote"   // from 0.1.2
)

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
	if _, err := c.Call(ctx, "", "session/list", Object{"args": Object{"_request": Object{}}}); err == nil {
		return Remote, nil
	}
	// DSH too answers like this for a moment while it starts.
	return "", fmt.Errorf("%w: the server at %s does not speak its protocol", dsh.ErrUnreachable, c.origin)
}
