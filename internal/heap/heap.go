// Package heap suits the garbage collector to processes that are short, and whose heap is mostly numbers.
package heap

import (
	"os"
	"runtime/debug"
	"sync"
)

// ballast is never touched, so it takes no memory.
var ballast []byte //nolint:unused // it works by being there

// Ease makes the collector wait for 8 MB of garbage plus a third of the live heap, unless GOGC says otherwise.
// By default it would run in the middle of a first fit, and yet let a large heap double. Numbers cost it nothing
// to scan, and memory that is used again costs no page faults.
var Ease = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 24<<20)
		debug.SetGCPercent(33)
	}
})
