package crosssection

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// regressions are those of the periods that the memory reaches. NaN is unknown.
type regressions struct {
	factorReturns kernel.Matrix // periods × the latest exposures' factors
	fitted        kernel.Matrix // periods × assets
}

// solved is one period's regression. It holds until the period's returns are amended or its exposures replaced.
type solved struct {
	exposures     *risk.Exposures
	digest        uint64    // of the returns that took part
	factorReturns []float64 // of those exposures' factors; nil if no asset took part
}

// regress solves only the periods that are new or have changed since the History's last fit of the same set.
func (e *Estimator) regress(ctx context.Context, p risk.Problem) (regressions, error) {
	returns := p.History.Returns()
	values, found := p.History.Field(e.MarketValue)
	if e.MarketValue != "" && !found {
		return regressions{}, fmt.Errorf("the history lacks the field %q", e.MarketValue)
	}
	first := returns.Rows - p.Memory.Reach(returns.Rows)
	runs := runsOf(p, first)
	type key struct {
		Estimator
		set uint64
		risk.Memory
	}
	periods := p.History.Derive(key{*e, p.Set.Key(), p.Memory}, func(previous any) any {
		periods, _ := previous.([]solved)
		periods = append(periods, make([]solved, returns.Rows-len(periods))...)
		for _, r := range runs {
			r.solve(p, values, periods)
		}
		return periods
	}).([]solved)

	names, _ := p.Exposures()
	result := regressions{
		kernel.NewMatrix(returns.Rows-first, len(names)), kernel.NewMatrix(returns.Rows-first, returns.Cols),
	}
	for t := range result.factorReturns.Rows {
		floats.AddConst(math.NaN(), result.factorReturns.Row(t))
	}
	for _, r := range runs {
		r.report(p.Engine, periods[r.first:r.end], names, regressions{
			result.factorReturns.Slice(r.first-first, r.end-first), result.fitted.Slice(r.first-first, r.end-first),
		})
	}
	for t, period := range periods[first:] {
		if period.factorReturns == nil {
			floats.AddConst(math.NaN(), result.fitted.Row(t))
		}
	}
	return result, ctx.Err()
}

// solve brings the run's periods up to date. values is empty if there are no market values.
func (r run) solve(p risk.Problem, values kernel.Matrix, periods []solved) {
	returns, universe := p.History.Returns(), p.History.Members()
	exposed, _ := slices.BinarySearch(universe, r.values.Cols)
	universe = universe[:exposed]

	var stale []int
	for t := r.first; t < r.end; t++ {
		if digest := digestOf(returns.Row(t), universe); periods[t].digest != digest || periods[t].exposures != r.source {
			periods[t], stale = solved{exposures: r.source, digest: digest}, append(stale, t)
		}
	}
	serial := p.Engine.Serial()
	p.Engine.Parallel(len(stale)*r.values.Rows*r.values.Rows*r.values.Cols, len(stale), func(i int) {
		t, sizes := stale[i], slices.Repeat([]float64{1}, r.values.Cols)
		if values.Rows > 0 {
			if t == 0 {
				return
			}
			copy(sizes, values.Row(t-1))
		}
		if section, ok := r.section(returns.Row(t), sizes, universe); ok {
			periods[t].factorReturns = make([]float64, r.values.Rows)
			section.Solve(serial, periods[t].factorReturns)
		}
	})
}

// section returns the regression on those of the given assets that have a return and a size, and whether any has.
func (r run) section(returns, sizes []float64, assets []int) (factor.Section, bool) {
	s := factor.Section{Exposures: r.values, Returns: returns, Weights: make([]float64, len(sizes))}
	present := make([]float64, len(sizes))
	for _, i := range assets {
		if sizes[i] > 0 && !math.IsNaN(returns[i]) {
			present[i], s.Weights[i] = sizes[i], math.Sqrt(sizes[i])
		}
	}
	for _, industries := range r.constrained {
		constraint := make([]float64, r.values.Rows)
		for _, j := range industries {
			constraint[j] = floats.Dot(r.values.Row(j), present)
		}
		s.Constraints = append(s.Constraints, constraint)
	}
	return s, floats.Max(present) > 0
}

// report writes the run's rows of the results, with the factors under the latest names.
func (r run) report(e *kernel.Engine, periods []solved, names []string, dst regressions) {
	columns := make([]int, len(r.names))
	for j, name := range r.names {
		columns[j] = slices.Index(names, name)
	}
	known := kernel.NewMatrix(len(periods), len(r.names))
	for t, period := range periods {
		for j, f := range period.factorReturns {
			if columns[j] >= 0 {
				dst.factorReturns.Set(t, columns[j], f)
			}
			if !math.IsNaN(f) {
				known.Set(t, j, f)
			}
		}
	}
	exposed := dst.fitted
	exposed.Cols = r.values.Cols
	e.Mul(exposed, known, r.values)
	for t := range periods {
		floats.AddConst(math.NaN(), dst.fitted.Row(t)[exposed.Cols:])
	}
}

// digestOf identifies the given assets' returns. It is never zero.
func digestOf(returns []float64, assets []int) uint64 {
	const odd = 0x9e3779b97f4a7c15
	digest := uint64(0)
	for _, asset := range assets {
		digest = (digest ^ digest>>29 ^ math.Float64bits(returns[asset]) + uint64(asset)) * odd
	}
	return max(digest, 1)
}
