package adaptive

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

// margin is variance added to the factor of ones, for errors in the loadings. An optimiser seeks those errors out, so
// the minimum-variance portfolio is always riskier than a fitted model says. The margin changes that portfolio's
// forecast but not its weights, and is learnt from how its last forecasts did.
type margin struct {
	Share       float64   // of the equal-weighted portfolio's factor variance; 0 before the first fit
	Market, Own float64   // that variance, and the minimum-variance portfolio's before the margin
	Weights     []float64 // that portfolio's, by the History's column
}

// renew learns from the periods since the margin was made, adds it to the model's factor of ones, and returns the next.
func (last margin) renew(p risk.Problem, known int, model *risk.Model, level int) (margin, error) {
	const first, least, most, rate, largestSurprise = 0.2, 0.02, 0.45, 0.02, 25
	returns := p.History.Returns()
	next := margin{Share: cmp.Or(last.Share, first), Weights: make([]float64, returns.Cols)}
	for t := known; t < returns.Rows && last.Share > 0 && len(last.Weights) <= returns.Cols; t++ {
		earned := 0.0
		for i, weight := range last.Weights {
			if y := returns.At(t, i); !math.IsNaN(y) {
				earned += weight * y
			}
		}
		surprise := min(earned*earned/(last.Own+next.Share*last.Market), largestSurprise)
		next.Share = min(max(next.Share*math.Exp(rate*(surprise-1)), least), most)
	}

	gaussian, err := factor.NewGaussian(p.Engine, model)
	if err != nil {
		return next, err
	}
	equal := slices.Repeat([]float64{1 / float64(model.Size())}, model.Size())
	weights := gaussian.Solve(equal)
	total := floats.Sum(weights)
	for i, asset := range model.Covered() {
		next.Weights[asset] = weights[i] / total
	}
	var exposure mat.VecDense
	exposure.MulVec(model.Exposures.T(), mat.NewVecDense(len(equal), equal))
	next.Market, next.Own = mat.Inner(&exposure, model.FactorCovariance, &exposure), equal[0]/total
	model.FactorCovariance.SetSym(level, level, model.FactorCovariance.At(level, level)+next.Share*next.Market)
	return next, nil
}
