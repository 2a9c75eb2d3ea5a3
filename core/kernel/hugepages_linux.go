package kernel

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHugePages asks that a fresh buffer be backed by huge pages. Faulting in small ones can take as long as a fit.
func adviseHugePages(buffer []float64) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&buffer[0])), 8*len(buffer))
	_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // only advice
}
