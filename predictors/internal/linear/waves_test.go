package linear

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestSinCos(t *testing.T) {
	for angle := -1000.0; angle < 1000; angle += 0.37 {
		sin, cos := sinCos(angle)
		rt.Near(t, "the sine", sin, math.Sin(angle), 1e-6)
		rt.Near(t, "the cosine", cos, math.Cos(angle), 1e-6)
	}
}

func TestWavesMultiplyToTheKernel(t *testing.T) {
	const rows, gamma = 10, 0.1
	x, z := kernel.FromGonum(rt.Normals(1, rows, 5)), kernel.NewMatrix(rows, 2048)
	newWaves(x.Cols, z.Cols, gamma, 1).at(t.Context(), kernel.New(1), z, x)
	for i := range rows {
		for j := range i + 1 {
			distance := floats.Distance(x.Row(i), x.Row(j), 2)
			rt.Near(t, "the product", floats.Dot(z.Row(i), z.Row(j)), math.Exp(-gamma*distance*distance), 0.05)
		}
	}
}
