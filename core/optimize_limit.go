package core

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/optimize"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// Limit bounds a portfolio's exposure, less the benchmark's, to each factor that On names.
type Limit struct {
	On       string   // a block of exposures or industries, or a column
	OfModel  bool     // On is instead a factor of the fitted model
	Only     []string // the industries or columns of the block to bound; nil is all
	Min, Max *float64
}

// limiter is a Limit that has been found in the data.
type limiter struct {
	Limit
	view *data.View // nil for a model's factor
}

func (d *desk) newLimiter(limit Limit) (l limiter, err error) {
	l.Limit = limit
	switch {
	case l.Min == nil && l.Max == nil:
		err = errors.New("a limit needs min, max or both")
	case l.Min != nil && l.Max != nil && *l.Max < *l.Min:
		err = risk.OptionErrorf("max", "%v is below min, %v", *l.Max, *l.Min)
	case l.OfModel && l.Only != nil:
		err = risk.OptionErrorf("only", "chooses within a block of the data, not among a model's factors")
	case !l.OfModel:
		if l.view, err = d.columns([]string{l.On}); err == nil {
			err = l.checkOnly(d.rows[0]-1, len(d.panel.Dates)-1)
		}
	}
	return l, risk.Blame(err, "limit", l.On)
}

// checkOnly refuses a name that the block has in none of the periods, as an industry may come and go.
func (l limiter) checkOnly(periods ...int) error {
	var names []string
	for _, period := range periods {
		exposures, err := l.view.At(period)
		if err != nil {
			return err
		}
		names = append(names, columnsOf(exposures)...)
	}
	for _, name := range l.Only {
		if !slices.Contains(names, name) {
			slices.Sort(names)
			return risk.OptionErrorf("only", "%q has no %q; %s", l.On, name, near.Hint(name, slices.Compact(names)))
		}
	}
	return nil
}

func columnsOf(e *risk.Exposures) (names []string) {
	for _, candidate := range e.Candidates {
		names = append(names, candidate.Columns...)
	}
	return names
}

// at returns a bound for each factor, on the given assets, which are the model's. Exposures are standardised as the
// estimator's are.
func (l limiter) at(t turn, assets []int, model *risk.Model) (limits []optimize.Limit, err error) {
	bound := func(name string, exposures []float64) {
		limits = append(limits, optimize.Limit{Name: name, Exposures: exposures, Min: l.Min, Max: l.Max})
	}
	if l.OfModel {
		f := slices.Index(model.Factors, l.On)
		if f < 0 {
			return nil, fmt.Errorf("the model has no factor %q to limit; %s", l.On, near.Hint(l.On, model.Factors))
		}
		bound(l.On, mat.Col(nil, f, model.Exposures))
		return limits, nil
	}
	exposures, err := l.view.AtAmong(t.row-1, t.model.Known)
	if err != nil {
		return nil, err
	}
	byAsset := make([]float64, len(t.statuses))
	for f, name := range columnsOf(exposures) {
		if l.Only != nil && !slices.Contains(l.Only, name) {
			continue
		}
		for column, asset := range t.model.Known {
			byAsset[asset] = exposures.Values.At(f, column)
		}
		chosen := make([]float64, len(assets))
		for i, asset := range assets {
			chosen[i] = byAsset[asset]
		}
		bound(name, chosen)
	}
	return limits, nil
}

// breaches is what a job's limits have had to give way by.
type breaches struct {
	names      []string
	rebalances int
	most       float64
	account    string // of the largest
}

func (b *breaches) note(choice *optimize.Choice, decided time.Time) {
	counted := 0
	for _, u := range choice.Usage {
		if choice.Conflict == nil || u.Breach() == 0 {
			continue
		}
		if counted = 1; !slices.Contains(b.names, u.Name) {
			b.names = append(b.names, u.Name)
		}
		if u.Breach() > b.most {
			b.most, b.account = u.Breach(), fmt.Sprintf("%s by %.3g at the close of %s, when %v",
				u.Name, u.Breach(), data.FormatDate(decided), choice.Conflict)
		}
	}
	b.rebalances += counted
}
