// Package heap suits the garbage collector to processes that are short, and whose heap is mostly numbers.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

const ballastBytes, percent = 24 << 20, 33

// ballast is never touched, so it takes no memory.
var ballast []byte

// Ease makes the collector wait for 8 MB of garbage plus a third of the live heap, unless GOGC says otherwise.
// By default it would run in the middle of a first fit, and yet let a large heap double. Numbers cost it nothing
// to scan, and memory that is used again costs no page faults.
var Ease = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, ballastBytes)
		adviseAfter(ballast)
		debug.SetGCPercent(percent)
	}
})

var expected atomic.Bool

// Expect tells an eased process that has only just started of data that will stay. They do not bring on the next
// collection, which would find nothing to free and take a tenth as long as a small fit.
func Expect(bytes int64) {
	if ballast == nil || expected.Swap(true) { // later, the percentage would apply to a larger heap
		return
	}
	const workingRoom = 8 << 20
	debug.SetGCPercent(percent + int((100*workingRoom+(100+percent)*bytes)/ballastBytes))
	runtime.AddCleanup(new(*int), func(int) { debug.SetGCPercent(percent) }, 0) // after that collection
}
