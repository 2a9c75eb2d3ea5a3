package factor

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Observed is a model whose factor returns f are given. Each asset is regressed on them by weighted least squares,
//
//	yₜ − riskFreeₜ = α + βᵀ·fₜ + εₜ
//
// over the periods that it was observed in. X is the mean of f·fᵀ, and a specific variance the mean of ε².
// A return over g periods is one observation, of the regressors' sum, with 1/g of the weight.
type Observed struct {
	Names    []string
	Returns  [][]float64 // for each factor, a value for each of the History's periods; NaN leaves the period out
	RiskFree []float64   // the same; may be nil
}

// CheckObserved refuses too few periods for an intercept, the given number of slopes and a residual.
func CheckObserved(periods, factors int) error {
	if periods < factors+2 {
		return fmt.Errorf("an alpha and %d betas need at least %d periods, and the model's memory reaches %d",
			factors, factors+2, periods)
	}
	return nil
}

// Fit fits the model to the established assets.
func (o Observed) Fit(p risk.Problem) (risk.Fit, error) {
	d, err := o.design(p)
	if err != nil {
		return risk.Fit{}, err
	}
	k, m := len(o.Names), d.moments.Diagonal.Cols
	parts := Parts{
		Assets: d.moments.Assets, Names: o.Names, Exposures: kernel.NewMatrix(k, m), Specific: make([]float64, m),
		Covariance: kernel.NewMatrix(k, k),
	}
	whole := d.cumulative(d.weights).whole()
	for j := range k {
		floats.ScaleTo(parts.Covariance.Row(j), 1/whole.At(0, 0), whole.Row(1 + j)[1:1+k])
	}
	for i, line := range d.regress() {
		for j, beta := range line.coefficients[1:] {
			parts.Exposures.Set(j, i, beta)
		}
		parts.Specific[i] = atLeast(line.squares/line.weight, FloorShare*d.moments.Diagonal.Data[i])
	}
	return risk.Fit{Model: parts.Model(), Warnings: FloorWarnings(p.History, parts.Specific, d.moments)}, nil
}

// Explain returns the factors as given, with the regressions' residuals and alphas.
func (o Observed) Explain(p risk.Problem) (*risk.Explanation, error) {
	d, err := o.design(p)
	if err != nil {
		return nil, err
	}
	returns, _ := p.History.Weighted(p.Memory)
	n, k := returns.Rows, len(o.Names)
	e := &risk.Explanation{
		FactorReturns: unknown(n, k), Residuals: unknown(n, returns.Cols),
		Alphas: unknown(1, returns.Cols).Row(0), AlphaTs: unknown(1, returns.Cols).Row(0),
	}
	lines, covered := d.regress(), d.moments.covered()
	for t, weight := range d.weights {
		if row := d.rows.Row(t); weight > 0 {
			copy(e.FactorReturns.Row(t), row[1:])
			for i, asset := range covered {
				e.Residuals.Set(t, asset, returns.At(t, asset)-row[k+1]-kernel.Dot(lines[i].coefficients, row))
			}
		}
	}
	squared := floats.MulTo(make([]float64, n), d.weights, d.weights)
	for i, gram := range d.grams(squared) {
		alpha := lines[i].coefficients[0]
		e.Alphas[covered[i]], e.AlphaTs[covered[i]] = alpha, alpha/lines[i].interceptError(gram)
	}
	return e, nil
}

// design is the regressors that all assets share.
type design struct {
	algebra
	moments *Moments
	rows    kernel.Matrix // for each period: 1, the factors, and the risk-free return; zero if it is left out
	weights []float64     // zero if it is left out
}

func (o Observed) design(p risk.Problem) (*design, error) {
	moments, err := NewMoments(p, FormRows, 0)
	if err != nil {
		return nil, err
	}
	n, periods := moments.rows.Rows, len(p.History.Dates())
	d := &design{
		Engine: moments.engine, moments: moments,
		rows: kernel.NewMatrix(n, len(o.Names)+2), weights: slices.Clone(moments.weights.Row(0)),
	}
	columns := slices.Clip(o.Returns)
	if o.RiskFree != nil {
		columns = append(columns, o.RiskFree)
	}
	if slices.ContainsFunc(columns, func(series []float64) bool { return len(series) != periods }) {
		return nil, errors.New("the history lacks a series that the options name")
	}
	usable := 0
	for t := range n {
		row := d.rows.Row(t)
		for j, series := range columns {
			row[1+j] = series[periods-n+t]
		}
		if row[0] = 1; floats.HasNaN(row) {
			clear(row)
			d.weights[t] = 0
		} else {
			usable++
		}
	}
	return d, CheckObserved(usable, len(o.Names))
}

// line is one asset's regression.
type line struct {
	coefficients    []float64     // α, then β
	inverse         kernel.Matrix // of the regressors' weighted Gram matrix
	squares, weight float64       // Σ w·ε² and Σ w
}

func (d *design) regress() []line {
	m, q := d.moments, d.rows.Cols-1
	weights, squares := kernel.NewMatrix(1, len(d.weights)), kernel.NewMatrix(1, m.rows.Cols)
	copy(weights.Data, d.weights)
	crosses := d.transpose(d.mul(d.scaled(d.transpose(d.rows), weights), m.rows))
	d.ColumnSquares(squares, m.rows, d.weights)

	lines := make([]line, m.rows.Cols)
	for i, gram := range d.grams(d.weights) {
		l, cross := line{squares: squares.Data[i], weight: gram.At(0, 0)}, crosses.Row(i)
		for span, sum := range d.spans(i) {
			weight := d.weights[span.last] / sum[0]
			floats.AddScaled(cross, weight*span.value, sum)
			// The Gram matrix has counted it as g periods, but it tells of the variance only as one does.
			l.squares, l.weight = l.squares+weight*span.value*span.value, l.weight-weight*sum[0]*(sum[0]-1)
		}
		l.squares += gram.At(q, q) - 2*cross[q]
		floats.Sub(cross, gram.Row(q))

		l.inverse, l.coefficients = kernel.NewMatrix(q, q), make([]float64, q)
		for j := range q {
			copy(l.inverse.Row(j), gram.Row(j))
		}
		invertIndependent(l.inverse)
		for j := range q {
			l.coefficients[j] = kernel.Dot(l.inverse.Row(j), cross)
		}
		l.squares -= kernel.Dot(l.coefficients, cross)
		lines[i] = l
	}
	return lines
}

// interceptError returns the standard error of α, from the Gram matrix H under squared weights. The weights tell of
// age and not of variance, so with G⁻¹ the line's inverse, the coefficients have the covariance σ²·G⁻¹·H·G⁻¹.
func (l line) interceptError(h kernel.Matrix) float64 {
	spent := 0.0
	for j := range l.inverse.Rows {
		spent += kernel.Dot(l.inverse.Row(j), h.Row(j))
	}
	return math.Sqrt(l.squares / (l.weight - spent) * quadratic(l.inverse.Row(0), h))
}
