//go:build !noasm

package kernel

// Every arm64 CPU has NEON.
const (
	vectorISA    = NEON
	hasVectorISA = true
)

// peakVectorFlops is the work of one round of peakVector: 24 multiply-adds of 2 lanes.
const peakVectorFlops = 24 * 2 * 2
