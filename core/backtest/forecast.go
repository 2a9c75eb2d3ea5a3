package backtest

import (
	"context"
	"slices"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Forecast is a model of every asset in the universe.
type Forecast struct {
	risk.Fit
	Set      risk.Set
	Assets   []string // the names of the model's assets; set by Latest
	Thin     []bool   // for each: whether the estimator left it out, and the host filled it in; may be nil
	Selected []string // the candidates that a selector chose for it

	// Explain is set by Latest, and works while the estimator is open. It returns nil if there is no factor form.
	Explain func(context.Context) (*Explained, error)

	marginals *marginals
	scored    bool
}

// annotate adds what is known of the fit to a period in which the given columns were scored.
func (f *Forecast) annotate(period *Period, columns []int) {
	period.FitLoglik, period.Factors, period.Selected = f.Loglik, len(f.Model.Factors), f.Selected
	period.Refitted, period.Iterations, period.Converged = !f.scored, f.Iterations, !f.Unconverged
	for i, thin := range f.Thin {
		if !thin {
			continue
		}
		if _, scored := slices.BinarySearch(columns, f.Model.Assets[i]); scored {
			period.Thin++
		}
	}
	f.scored = true
}

// marginals is a checked model, ready to score whichever of its assets have a return.
type marginals struct {
	model  *risk.Model
	latest *marginal
}

func marginalsOf(model *risk.Model) *marginals { return &marginals{model, &marginal{}} }

// marginal is a model on some of its assets.
type marginal struct {
	*factor.Gaussian
	columns []int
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
