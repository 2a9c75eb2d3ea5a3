//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

const vectorISA = AVX2

var hasVectorISA = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// peakVectorFlops is the work of one round of peakVector: 12 multiply-adds of 4 lanes.
const peakVectorFlops = 12 * 4 * 2
