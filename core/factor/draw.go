package factor

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Draw sets each cell's return to a draw from a factor model of all the History's assets, given the returns that were
// observed in the cell's period. Unlike zeros or expected values, draws leave variances and covariances unbiased.
// A cell's random number depends only on the seed, its date and its asset's name.
func Draw(p risk.Problem, model *risk.Model, cells []risk.Cell) error {
	p.Engine = p.Kernel()
	a := newAlgebra(p.Engine)
	defer a.close()
	dates := p.History.Dates()
	first := len(dates) - 1
	for _, c := range cells {
		first = min(first, c.Period)
	}
	factors, err := a.newRegression(p, model, slices.Repeat([]float64{1}, len(dates)-first))
	if err != nil {
		return err
	}
	type source struct {
		loadings  []float64
		deviation float64
		seed      uint64
	}
	sources := make([]source, model.Size())
	for i, name := range p.History.Assets() {
		s, hash := &sources[i], fnv.New64a()
		if model.Exposures != nil {
			s.loadings = model.Exposures.RawRowView(i)
		}
		hash.Write([]byte(name))
		s.deviation, s.seed = math.Sqrt(model.Specific[i]+quadratic(s.loadings, factors.uncertainty)), hash.Sum64()^p.Seed
	}
	var generator rand.PCG
	random := rand.New(&generator)
	for i, c := range cells {
		s := sources[c.Asset]
		generator.Seed(s.seed, uint64(dates[c.Period].UnixMicro()))
		cells[i].Return = kernel.Dot(s.loadings, factors.scores.Row(c.Period-first)) + s.deviation*random.NormFloat64()
	}
	return nil
}
