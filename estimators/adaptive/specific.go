package adaptive

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// forecastSpecific returns each asset's specific variance: its long-run level, times the exponential of a regression
// that is pooled over all assets and rehearsals.
func (f *fit) forecastSpecific(c clock, p peers) []float64 {
	const furthest = 5 // in logarithms
	defer f.Scope()()
	squares := f.outOfSampleSquares()
	x, level := f.features(c, p, squares)
	outcomes := f.outcomes(c, squares)

	// The last date has no outcome yet, and an asset that was missing on a date has none there.
	known, ratios := f.Zeros(level.Rows, level.Cols), f.Zeros(level.Rows, level.Cols)
	for j := range outcomes.Rows {
		for i, y := range f.returns.Row(c.ends[j]) {
			if !math.IsNaN(y) {
				known.Set(j, i, 1)
				ratios.Set(j, i, outcomes.At(j, i)/level.At(j, i))
			}
		}
	}
	present := f.Zeros(x.values.Rows, level.Cols)
	for j := range present.Rows {
		copy(present.Row(j), x.values.Row(j)[outcomes.Rows*level.Stride:])
	}
	f.ScaleColumns(x.values, x.values, f.Row(known.Data))
	slopes := f.gammaRegression(x, ratios.Data, known.Data)

	forecast := make([]float64, level.Cols)
	for i, exponent := range f.Product(slopes, present).Row(0) {
		forecast[i] = level.At(outcomes.Rows, i) * math.Exp(clip(exponent, furthest))
	}
	return forecast
}

// outOfSampleSquares returns the squared residuals, as they would be had neither their period helped to fit the
// loadings, nor their asset to infer the scores. A missing one is its asset's mean.
func (f *fit) outOfSampleSquares() kernel.Matrix {
	const least, mostLeverage = 0.003, 0.7 // least is a share of the asset's variance
	n, m := f.residuals.Rows, f.residuals.Cols
	own := make([]float64, m)
	for j, strength := range f.strength {
		for i, c := range f.loadings.Row(j) {
			own[i] += c * c / (f.specific[i] * (1 + strength))
		}
	}
	for i, share := range own {
		own[i] = 1 / max(1-share, leastUnique)
	}
	lengths, squares := f.Zeros(1, n), f.Zeros(n, m)
	f.ColumnDots(lengths, f.scores, f.scores)
	f.eachRow(n, m, func(t int) {
		rest := 1 - min(lengths.Data[t]*f.weights[t]/f.turbulence[t], mostLeverage)
		scale, row, returns := 1/(rest*rest), squares.Row(t), f.returns.Row(t)
		for i, r := range f.residuals.Row(t) {
			if !math.IsNaN(returns[i]) {
				row[i] = r*r*scale*own[i] + least*f.variance[i]
			}
		}
	})
	means := f.Product(f.Row(f.weights), squares).Row(0)
	floats.Div(means, f.coverage)
	f.eachRow(n, m, func(t int) {
		row := squares.Row(t)
		for i, square := range row {
			if square == 0 {
				row[i] = means[i]
			}
		}
	})
	return squares
}

// gammaRegression returns the slopes b for which exp(b·x) forecasts the ratios best, by Fisher scoring.
func (f *fit) gammaRegression(x design, ratios, known []float64) kernel.Matrix {
	const steps, ridge, largestSurprise = 4, 25, 50
	curvature := f.Zeros(x.values.Rows, x.values.Rows)
	f.Gram(curvature, x.values, x.values)
	for j := range curvature.Rows {
		curvature.Set(j, j, curvature.At(j, j)+ridge)
	}
	f.Invert(curvature)
	slopes, surprises, count := f.Row(x.prior), f.Zeros(1, len(ratios)), floats.Sum(known)
	for range steps {
		const run = 64
		f.Mul(surprises, slopes, x.values)
		f.eachRow((len(ratios)+run-1)/run, run*8, func(part int) {
			for i := part * run; i < min((part+1)*run, len(ratios)); i++ {
				surprises.Data[i] = clip(ratios[i]*math.Exp(-surprises.Data[i]), largestSurprise) - known[i]
			}
		})
		gradient := f.ProductT(surprises, x.values)
		floats.AddScaled(gradient.Row(0), -ridge, slopes.Row(0))
		floats.AddScaled(gradient.Row(0), ridge, x.prior)
		damping := 1 + max(0, floats.Sum(surprises.Data)/(count+1)) // forecasts that are too low curve more
		floats.AddScaled(slopes.Data, 1/damping, f.Product(gradient, curvature).Data)
	}
	return slopes
}
