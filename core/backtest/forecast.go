package backtest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Forecast is a model of every asset in the universe.
type Forecast struct {
	risk.Fit
	Assets   []string // the names of the model's assets; set by Latest
	Thin     []bool   // for each: whether the estimator left it out, and the host filled it in; may be nil
	Selected []string // the candidates that a selector chose for it

	marginals *marginals
	scored    bool
}

// score holds the forecast against one period's returns.
func (f *Forecast) score(e *kernel.Engine, o outcome) (Period, error) {
	m, err := f.marginals.of(e, o.columns)
	if err != nil {
		return Period{}, err
	}
	if m.minVarWeights == nil {
		m.minVarWeights = m.Solve(slices.Repeat([]float64{1}, len(o.returns)))
		m.minVariance = 1 / floats.Sum(m.minVarWeights)
		floats.Scale(m.minVariance, m.minVarWeights)
	}
	period := Period{
		Loglik: m.Loglik(o.returns), FitLoglik: f.Loglik, Assets: len(o.returns), Selected: f.Selected,
		MinVarReturn: floats.Dot(m.minVarWeights, o.returns), MinVarVolatility: math.Sqrt(m.minVariance),
		Refitted: !f.scored, Iterations: f.Iterations, Converged: !f.Unconverged,
	}
	for i, thin := range f.Thin {
		if !thin {
			continue
		}
		if _, scored := slices.BinarySearch(o.columns, f.Model.Assets[i]); scored {
			period.Thin++
		}
	}
	f.scored = true
	return period, nil
}

// marginals is a checked model, ready to score whichever of its assets have a return.
type marginals struct {
	model  *risk.Model
	latest *marginal
}

// marginal is a model on some of its assets.
type marginal struct {
	*factor.Gaussian
	columns []int

	minVarWeights []float64 // nil until needed
	minVariance   float64
}

// of returns the marginal on the given columns, which the model must cover.
func (m *marginals) of(e *kernel.Engine, columns []int) (*marginal, error) {
	if !slices.Equal(columns, m.latest.columns) {
		gaussian, err := factor.NewGaussian(e, m.model.Among(columns))
		if err != nil {
			return nil, err
		}
		m.latest = &marginal{Gaussian: gaussian, columns: columns}
	}
	return m.latest, nil
}
