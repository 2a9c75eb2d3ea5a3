//go:build !noasm && (amd64 || arm64)

package kernel

//go:noescape
func outerVector(t *outerTile)

//go:noescape
func dotVector(t *dotTile)

//go:noescape
func hadamardVector(dst, a, b, c []float64)

func peakVector(rounds int)
