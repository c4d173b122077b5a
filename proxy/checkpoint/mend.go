package checkpoint

import (
	"context"

	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/scan"
	"dsh-rollback/proxy/checkpoint/tree"
)

// mend follows a scan into a store where damage was met, which seldom stops at
// one object. It returns a scan that rests on none.
func (w *Workspace) mend(ctx context.Context, request scan.Request, first scan.Result) (scan.Result, error) {
	// A pack that cannot be read must not cost every later checkpoint.
	if health, _ := w.objects.Verify(ctx, func(int, int) {}); health.Damaged == 0 {
		return first, ctx.Err()
	}
	second, err := w.scan(ctx, request)
	// The first is the better one if it is whole by now: a turn may have begun since.
	broken := w.read(ctx, func(trees *tree.Reader) error {
		return checkWhole(trees, tree.Root(first.Tree), map[pack.Hash]error{})
	})
	if broken == nil {
		return first, nil
	}
	return second, err
}
