//go:build noasm || !(amd64 || arm64)

package kernel

// With no vector instruction set, no Engine can reach the other functions here.
func vectorISAs() []ISA { return nil }

func outerVector(_ ISA, t *outerTile)              { outerPortable(t) }
func dotVector(_ ISA, t *dotTile)                  { dotPortable(t) }
func hadamardVector(_ ISA, dst, a, b, c []float64) { hadamardPortable(dst, a, b, c) }
func peakVector(_ ISA, rounds int)                 { peakPortable(rounds) }
