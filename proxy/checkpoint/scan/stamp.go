package scan

import (
	"time"

	"dsh-rollback/proxy/checkpoint/disk"
)

// stamp, with the size, tells that a path has not changed since it was read.
// The change time and inode catch programs that put the modification time back.
type stamp struct {
	modified, changed int64
	inode             uint64
}

func stampOf(info disk.Info) stamp { return stamp{info.Modified, info.Changed, info.Inode} }

func (s stamp) matches(info disk.Info) bool { return s != stamp{} && s == stampOf(info) }

// Predates reports whether a file's time is so long before a moment that no later
// change could get the same one.
func Predates(nanoseconds int64, moment time.Time) bool {
	const (
		fineTick   = 50 * time.Millisecond // above any kernel's clock tick
		coarseTick = 3 * time.Second       // FAT counts in two seconds
	)
	tick := fineTick
	if nanoseconds%int64(time.Second) == 0 {
		tick = coarseTick
	}
	return nanoseconds <= moment.Add(-tick).UnixNano()
}

// settledStamp is zero for a path changed so shortly before the scan that
// another change could still get the same times.
func settledStamp(info disk.Info, scanStarted time.Time) stamp {
	// Archives set modification times far in the future; no write will repeat those.
	farAhead := info.Modified > scanStarted.Add(24*time.Hour).UnixNano()
	if Predates(info.Changed, scanStarted) && (farAhead || Predates(info.Modified, scanStarted)) {
		return stampOf(info)
	}
	return stamp{}
}
