package kernel

import (
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// advisedTo is the highest address so far. Go's heap grows upwards, so what lies below is advised or has been used.
var advisedTo atomic.Uintptr

// adviseHugePages asks that the heap around a fresh buffer be backed by huge pages. Faulting in small ones can take as
// long as a fit, and advice for the buffer alone would miss all but the whole huge pages within it.
func adviseHugePages(buffer []float64) {
	const hugePage, heapStep = 2 << 20, 4 << 20
	start := uintptr(unsafe.Pointer(&buffer[0]))
	from, to := start&^(hugePage-1), (start+8*uintptr(len(buffer))+heapStep-1)&^(heapStep-1)
	if to > advisedTo.Load() || len(buffer) >= hugePage/8 {
		advisedTo.Store(max(to, advisedTo.Load()))
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_HUGEPAGE) // only advice
	}
}
