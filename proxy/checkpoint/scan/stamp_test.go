package scan

import (
	"testing"
	"time"

	"dsh-rollback/proxy/checkpoint/disk"
)

func TestOnlySettledTimesAreTrusted(t *testing.T) {
	now := time.Unix(1000, 0)
	for name, c := range map[string]struct {
		modified, changed time.Duration
		trusted           bool
	}{
		"old":                        {-900 * time.Millisecond, -900 * time.Millisecond, true},
		"within a clock tick":        {-4 * time.Millisecond, -4 * time.Millisecond, false},
		"just backdated":             {-time.Minute, -4 * time.Millisecond, false},
		"whole seconds, recent":      {-2 * time.Second, -time.Minute, false},
		"whole seconds, old":         {-4 * time.Second, -4 * time.Second, true},
		"a server's clock is ahead":  {time.Minute, time.Minute, false},
		"unpacked with a later year": {9000 * time.Hour, -time.Minute, true},
	} {
		info := disk.Info{Modified: now.Add(c.modified).UnixNano(), Changed: now.Add(c.changed).UnixNano()}
		if got := settledStamp(info, now).matches(info); got != c.trusted {
			t.Errorf("%s: trusted is %v", name, got)
		}
	}
}
