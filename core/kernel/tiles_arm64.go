//go:build !noasm

package kernel

// Every arm64 CPU has NEON.
func vectorISAs() []ISA { return []ISA{NEON} }

func outerVector(_ ISA, t *outerTile)              { outerNEON(t) }
func dotVector(_ ISA, t *dotTile)                  { dotNEON(t) }
func hadamardVector(_ ISA, dst, a, b, c []float64) { hadamardNEON(dst, a, b, c) }
func peakVector(_ ISA, rounds int)                 { peakNEON(rounds) }

//go:noescape
func outerNEON(t *outerTile)

//go:noescape
func dotNEON(t *dotTile)

//go:noescape
func hadamardNEON(dst, a, b, c []float64)

func peakNEON(rounds int)
