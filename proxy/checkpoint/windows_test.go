//go:build windows

package checkpoint

import (
	"os"
	"testing"
)

func TestAFileInUseFailsTheWholeRestore(t *testing.T) {
	f := newFixture(t, files{"a": "0", "locked": "0"})
	turn := f.turn(files{"a": "1", "locked": "1"})
	open, err := os.Open(f.path("locked")) // Go shares reading and writing, but not deleting.
	f.ok(err)
	plan := f.plan(turn)
	_, err = f.restore(plan, allPaths(plan))
	f.ok(open.Close())
	f.fails(err, ErrRestoreFailed)
	f.holds(files{"a": "1", "locked": "1"})
	f.rewind(turn)
	f.holds(files{"a": "0", "locked": "0"})
}
