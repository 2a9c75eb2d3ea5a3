//go:build noasm || !(amd64 || arm64)

package kernel

// With no vector instruction set, no Engine can reach the functions below.
const (
	vectorISA       = Portable
	hasVectorISA    = false
	peakVectorFlops = peakPortableFlops
)

var (
	outerVector    = outerPortable
	dotVector      = dotPortable
	hadamardVector = hadamardPortable
	peakVector     = peakPortable
)
