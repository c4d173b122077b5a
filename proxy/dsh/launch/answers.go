package launch

import (
	"context"
	"net/url"
	"time"

	"dsh-rollback/proxy/dsh/internal/wire"
)

const answerTimeout = 5 * time.Second

// Answers reports whether a DSH of either protocol is at the address.
func Answers(ctx context.Context, address *url.URL) bool {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	_, err := wire.NewClient(address).Detect(ctx)
	return err == nil
}
