package heap

import (
	"syscall"
	"unsafe"
)

// adviseAfter asks for huge pages for the heap that follows the ballast, where the libraries will start and the first
// matrices lie. The kernel's own advice comes too late for a stretch that has had one small page.
func adviseAfter(ballast []byte) {
	const hugePage = 2 << 20
	end := uintptr(unsafe.Pointer(&ballast[len(ballast)-1]))
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, end&^(hugePage-1), 2*hugePage, syscall.MADV_HUGEPAGE) // only advice
}
