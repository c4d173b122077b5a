package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. The collector counts it as
// live, which keeps it from running all the time while the heap is small.
var ballast []byte //nolint:unused // only its size matters

// keepHeapTight lets the heap grow by half between collections instead of
// doubling, since a large workspace keeps 100 MB live.
func keepHeapTight() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 8<<20)
		debug.SetGCPercent(50)
	}
}
