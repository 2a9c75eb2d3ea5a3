package adaptive

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

const (
	outlier     = 3    // volatilities, beyond which a return tells no more of the loadings
	calmest     = 0.05 // the least turbulence
	leastUnique = 0.02 // of an asset's variance, so that no factor is just one asset's return

	// The iteration stops early: its last gains are noise, which is shrunk away afterwards.
	coldIterations, warmIterations = 10, 3
)

// analyse runs a factor analysis on the tamed returns, and splits the real ones into scores and residuals.
func (f *fit) analyse(ctx context.Context, start risk.State) (risk.Fit, error) {
	n, all := len(f.weights), f.history.Returns()
	variance, coverage := f.meanSquares(all)
	tamed, err := latest(f.history, f.tame(all, variance), f.history.Universe())
	if err != nil {
		return risk.Fit{}, err
	}
	p := risk.Problem{History: tamed, Memory: risk.Memory{HalfLife: f.halfLife}, Start: start, Engine: f.Engine}
	moments, err := factor.NewMoments(p, factor.FormRows, 0)
	if err != nil {
		return risk.Fit{}, err
	}
	solver := factor.NewSolver()
	if solver.MaxIterations = warmIterations; start == nil {
		solver.MaxIterations = coldIterations
	}
	analysis, err := solver.Fit(ctx, p, mostFactors(moments.Diagonal.Cols, n, f.halfLife))
	if err != nil {
		return analysis, err
	}
	f.assets, f.returns = analysis.Model.Covered(), all
	if len(f.assets) < all.Cols {
		f.returns = f.Zeros(n, len(f.assets))
		f.returns.Gather(all, f.assets)
	}
	for _, asset := range f.assets {
		f.variance, f.coverage = append(f.variance, variance[asset]), append(f.coverage, coverage[asset])
	}
	f.keepSignal(analysis.Model, moments.Diagonal.Row(0))
	return analysis, f.split()
}

func mostFactors(assets, periods int, halfLife float64) int {
	const most, step = 60, 5 // each rise in the number costs a cold start, so it rises in steps
	const telling = 6        // half-lives: older periods weigh too little to bear out more factors
	periods = int(min(float64(periods), telling*halfLife))
	byPeriods := max(1, periods/10)
	if byPeriods > step {
		byPeriods -= byPeriods % step
	}
	return min(most, int(2.5*math.Sqrt(float64(assets))), (assets+2)/5, byPeriods)
}

// meanSquares returns each column's weighted mean square where it is observed, and the weight of those periods.
func (f *fit) meanSquares(rows kernel.Matrix) (squares, coverage []float64) {
	squares, coverage = make([]float64, rows.Cols), make([]float64, rows.Cols)
	for t, weight := range f.weights {
		for i, y := range rows.Row(t) {
			if !math.IsNaN(y) {
				squares[i] += weight * y * y
				coverage[i] += weight
			}
		}
	}
	for i, weight := range coverage {
		if weight > 0 {
			squares[i] /= weight
		}
	}
	return squares, coverage
}

// tame returns the rows as if every period were equally turbulent, with outliers clipped.
func (f *fit) tame(rows kernel.Matrix, variance []float64) kernel.Matrix {
	precision, limit := make([]float64, rows.Cols), make([]float64, rows.Cols)
	for i, v := range variance {
		if v > 0 {
			precision[i], limit[i] = 1/v, outlier*math.Sqrt(v)
		}
	}
	tamed := f.Zeros(rows.Rows, rows.Cols)
	f.turbulence = make([]float64, rows.Rows)
	f.eachRow(rows.Rows, rows.Cols, func(t int) {
		const prior = 3 // assets of average turbulence, since a few returns say little of their period
		sum, count := float64(prior), float64(prior)
		for i, y := range rows.Row(t) {
			if square := y * y * precision[i]; square >= 0 && precision[i] > 0 {
				sum, count = sum+square, count+1
			}
		}
		f.turbulence[t] = max(sum/count, calmest)
		scale, to := 1/math.Sqrt(f.turbulence[t]), tamed.Row(t)
		for i, y := range rows.Row(t) {
			to[i] = clip(scale*y, limit[i])
		}
	})
	return tamed
}

// noise returns the variance of an estimated loading, in units of its asset's specific variance.
func (f *fit) noise() float64 { return floats.Dot(f.weights, f.weights) }

// keepSignal keeps the factors that are stronger than noise alone would make them, by Marchenko and Pastur's law.
func (f *fit) keepSignal(model *risk.Model, variance []float64) {
	m, k := len(f.assets), len(model.Factors)
	f.specific, f.loadings = model.Specific, f.Zeros(k, m)
	for i, v := range variance {
		f.specific[i] = max(f.specific[i], leastUnique*v)
	}
	if k > 0 {
		f.loadings.Transpose(kernel.View(model.Exposures))
	}
	crowding := float64(m) * f.noise()
	edge := crowding + 2*math.Sqrt(crowding)
	for j := range k {
		strength := 0.0
		for i, c := range f.loadings.Row(j) {
			strength += c * c / f.specific[i]
		}
		if j == len(f.strength) && (j == 0 || strength > edge) {
			f.strength = append(f.strength, max(strength, 1e-9))
			continue
		}
		for i, c := range f.loadings.Row(j) {
			f.specific[i] += c * c
		}
	}
	f.loadings = f.loadings.Slice(0, len(f.strength))
}

func (f *fit) split() error {
	model := factor.Parts{Assets: f.assets, Statistical: f.loadings, Specific: f.specific}.Model()
	p := risk.Problem{History: f.history, Memory: risk.Memory{Window: f.returns.Rows}, Engine: f.Engine}
	scores, err := factor.Infer(p, model)
	if err != nil {
		return err
	}
	f.scores, f.residuals = f.Transposed(scores), f.Product(scores, f.loadings)
	f.eachRow(f.returns.Rows, f.returns.Cols, func(t int) {
		row := f.residuals.Row(t)
		for i, y := range f.returns.Row(t) {
			if row[i] = y - row[i]; math.IsNaN(y) {
				row[i] = 0
			}
		}
	})
	return nil
}
