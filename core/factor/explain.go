package factor

import (
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Infer returns the factor returns that a model expects, given the returns observed in each period that the memory
// reaches: X·Bᵀ·Ω⁻¹·y, with a row for each period.
func Infer(p risk.Problem, model *risk.Model) (kernel.Matrix, error) {
	p.Engine = p.Kernel()
	a := newAlgebra(p.Engine)
	defer a.close()
	r, err := a.newRegression(p, model, p.Memory.Weights(len(p.History.Dates())))
	if err != nil {
		return kernel.Matrix{}, err
	}
	return r.scores.Clone(), nil
}

// Explain regresses each period's returns on the exposures, f×m, by ordinary least squares, as [Moments.Project] does.
func (m *Moments) Explain(p risk.Problem, exposures kernel.Matrix) *risk.Explanation {
	a, span := algebra{Engine: m.engine}, NewSpan(m.engine, m.Narrow(exposures))
	returns, _ := p.History.Weighted(p.Memory)
	covered, slopes := m.Narrow(returns), kernel.NewMatrix(returns.Rows, span.Basis.Rows)
	for t := range returns.Rows {
		Section{Exposures: span.Basis, Returns: covered.Row(t)}.Solve(m.engine, slopes.Row(t))
	}
	factorReturns := a.mul(zeroUnknown(slopes), span.Recipes)
	return &risk.Explanation{
		FactorReturns: factorReturns, Residuals: Residuals(m.engine, returns, factorReturns, exposures),
	}
}
