package adaptive

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// peers says what to expect of an asset from its exposures, by a ridge regression across assets.
// For industries alone, that is its industry's mean, pulled towards the market's.
type peers struct {
	names     []string
	exposures kernel.Matrix // the named ones, and then a row of ones unless one of them is that
	level     int           // the row of ones
	slopes    kernel.Matrix // x·slopesᵀ are the coefficients of x
}

func (f *fit) newPeers(names []string, given kernel.Matrix) peers {
	const ridge = 2 // assets
	m := len(f.assets)
	p := peers{names: names, exposures: f.Zeros(len(names)+1, m)}
	p.exposures.Slice(0, len(names)).Gather(given, f.assets)
	floats.AddConst(1, p.exposures.Row(len(names)))
	for !slices.Equal(p.exposures.Row(p.level), p.exposures.Row(len(names))) {
		p.level++
	}
	p.exposures = p.exposures.Slice(0, max(len(names), p.level+1))

	gram := f.ProductT(p.exposures, p.exposures)
	for j := range gram.Rows {
		if j != p.level {
			gram.Set(j, j, gram.At(j, j)+ridge*p.typicalSquare(j))
		}
	}
	f.Invert(gram)
	p.slopes = f.Product(gram, p.exposures)
	return p
}

// typicalSquare returns the mean square of an exposure among the assets that have it: 1 for an industry.
func (p peers) typicalSquare(j int) float64 {
	row := p.exposures.Row(j)
	if squares := floats.Dot(row, row); squares > math.SmallestNonzeroFloat64 {
		return squares / float64(floats.Count(func(x float64) bool { return x != 0 }, row))
	}
	return 1
}

// expected returns the regression's fit to each row of x.
func (f *fit) expected(p peers, x kernel.Matrix) kernel.Matrix {
	return f.Product(f.ProductT(x, p.slopes), p.exposures)
}
