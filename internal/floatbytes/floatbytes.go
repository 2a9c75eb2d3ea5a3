//go:build !(mips || mips64 || ppc64 || s390x)

// Package floatbytes views float64s as little-endian bytes and back, without copying.
// It does not build for big-endian CPUs.
package floatbytes

import (
	"slices"
	"unsafe"
)

// Bytes returns the memory of x.
func Bytes(x []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), 8*len(x))
}

// Floats returns the float64s in b. They share its memory, unless it is misaligned.
func Floats(b []byte) []float64 {
	if len(b) < 8 {
		return nil
	}
	if uintptr(unsafe.Pointer(&b[0]))%8 != 0 {
		x := make([]float64, len(b)/8)
		copy(Bytes(x), b)
		return x
	}
	return slices.Clip(unsafe.Slice((*float64)(unsafe.Pointer(&b[0])), len(b)/8))
}
