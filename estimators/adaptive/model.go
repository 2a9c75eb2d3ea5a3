package adaptive

import (
	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// assemble returns the model with the exposures as named factors. They take over the part of the statistical factors
// that they explain, and add a little variance of their own, for what the shrinkage took away.
func (f *fit) assemble(p peers, loadings, covariance kernel.Matrix, specific []float64) *risk.Model {
	given, k := p.exposures.Rows, loadings.Rows
	mix, all := f.Zeros(given+k, k), f.Zeros(given+k, loadings.Cols)
	f.MulT(mix.Slice(0, given), p.slopes, loadings)
	for j := range k {
		mix.Set(given+j, j, 1)
	}
	all.Copy(p.exposures)
	floats.SubTo(all.Slice(given, given+k).Data, loadings.Data, f.expected(p, loadings).Data)
	joint := f.ProductT(f.Product(mix, covariance), mix)
	for j := range given {
		joint.Set(j, j, joint.At(j, j)+ownVariance(p, j, specific))
	}
	return factor.Parts{
		Assets: f.assets, Names: p.names, Covariance: joint, Specific: specific,
		Exposures: all.Slice(0, len(p.names)), Statistical: all.Slice(len(p.names), all.Rows),
	}.Model()
}

// ownVariance is a small share of the specific variance of the assets that have an exposure, and less if they are many.
func ownVariance(p peers, j int, specific []float64) float64 {
	const share, many = 0.04, 30
	weighted, squares := 0.0, 0.0
	for i, x := range p.exposures.Row(j) {
		weighted, squares = weighted+x*x*specific[i], squares+x*x
	}
	if squares == 0 {
		return 0
	}
	return share * weighted / squares / max(p.typicalSquare(j), squares/many)
}
