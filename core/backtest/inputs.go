package backtest

import (
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Inputs are the fields and series that an estimator reads, by the names that it gives them,
// on all of the panel's periods and assets.
type Inputs struct {
	Fields map[string]kernel.Matrix
	Series map[string][]float64
}

// addTo gives an update the inputs of the rows from, …, to−1, with a column for each of the given assets.
func (in Inputs) addTo(u *risk.Update, from, to int, assets []int) {
	u.Fields, u.Series = map[string]kernel.Matrix{}, map[string][]float64{}
	for name, field := range in.Fields {
		u.Fields[name] = kernel.NewMatrix(to-from, len(assets))
		u.Fields[name].Gather(field.Slice(from, to), assets)
	}
	for name, series := range in.Series {
		u.Series[name] = series[from:to:to]
	}
}
