package core

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// FactorTest tests whether exposures foretell returns. Only its name is required. Its outcome is a *[FactorsTested].
type FactorTest struct {
	Name      string
	Exposures []string  // the blocks or columns to test; nil is all
	Except    []string  // those of them to leave out
	From, To  time.Time // the first and last date of returns; zero is as far as the data go

	MarketValue  string   // the field by which portfolios are also weighted
	AlphaAgainst []string // series; the default is the mean of the quantiles
	DoubleSort   []string // the blocks or columns that each factor is sorted against

	factortest.Settings
}

// FactorsTested is the outcome of a FactorTest.
type FactorsTested struct {
	Job FactorTest
	*factortest.Result
}

// Block returns the type and the label of the job's block.
func (t FactorTest) Block() (kind, name string) { return "factor_test", t.Name }

func (t FactorTest) sources() []data.Source { return nil }

func (t FactorTest) plan(_ context.Context, o Orchestrator, j *prepared) (work, error) {
	s := factortest.Setup{Panel: j.panel, Tape: j.tape, Workers: o.workers()}
	var err error
	if s.Factors, err = j.candidates(t.Exposures, t.Except); err != nil {
		return nil, err
	}
	rows := s.Factors.Raw()
	if s.First, s.End, err = t.periods(j.panel.Dates, rows.First()); err != nil {
		return nil, err
	}
	var settingsErr, controlsErr, valuesErr, benchmarksErr error
	s.Settings, settingsErr = t.Resolve(len(rows.Columns), j.panel.PeriodsPerYear)
	s.Controls, controlsErr = t.controls(j)
	if t.MarketValue != "" {
		s.MarketValues, valuesErr = j.panel.Field(t.MarketValue, s.End)
	}
	s.Benchmarks, benchmarksErr = t.benchmarks(j.panel, s.First, s.End)
	return func(ctx context.Context, warn func(string)) (any, error) {
			s.Market = j.market()
			result, err := factortest.Run(ctx, s)
			if err != nil {
				return nil, err
			}
			warnOfFactors(result, s, warn)
			return &FactorsTested{t, result}, nil
		}, errors.Join(settingsErr, risk.Blame(controlsErr, "double_sort"), risk.Blame(valuesErr, "market_value"),
			risk.Blame(benchmarksErr, "alpha_against"))
}

// candidates returns the exposures that a job's settings of these names choose. There is a column of numbers.
func (j *prepared) candidates(exposures, except []string) (*data.View, error) {
	view, err := j.panel.Columns(exposures)
	unwanted, exceptErr := j.panel.Columns(append([]string{}, except...))
	if err != nil || exceptErr != nil {
		return nil, errors.Join(risk.Blame(err, "exposures"), risk.Blame(exceptErr, "except"))
	}
	if view = view.Without(unwanted); len(view.Raw().Columns) == 0 {
		return nil, risk.OptionErrorf("exposures",
			"there is no factor to work with; it takes a column of an exposures or characteristics block")
	}
	return view, risk.Blame(j.refuseForesight(view, "except = [...]"), "exposures")
}

func (t FactorTest) controls(j *prepared) (*data.View, error) {
	view, err := j.panel.Columns(append([]string{}, t.DoubleSort...))
	if err != nil {
		return nil, err
	}
	if len(view.Raw().Columns) == 0 && len(t.DoubleSort) > 0 {
		return nil, errors.New("must name columns of numbers, such as a size; industries cannot be ranked")
	}
	return view, j.refuseForesight(view, "another double_sort")
}

// periods returns the rows to test, given the first before which an exposure is known.
func (t FactorTest) periods(dates []time.Time, known int) (first, end int, err error) {
	first, _ = slices.BinarySearchFunc(dates, t.From, time.Time.Compare)
	first, end = max(first, known), len(dates)
	if !t.To.IsZero() {
		end = backtest.RowsThrough(dates, t.To)
	}
	last := data.FormatDate(dates[len(dates)-1])
	switch {
	case known == len(dates):
		err = risk.OptionErrorf("exposures", "no exposure is known before the last return, which is dated %s", last)
	case first == len(dates):
		err = risk.OptionErrorf("from", "is after the last return, which is dated %s", last)
	case end <= first:
		err = risk.OptionErrorf("to", "is before %s, the first date to test", data.FormatDate(dates[first]))
	}
	return first, end, err
}

func (t FactorTest) benchmarks(panel *data.Panel, first, end int) (benchmarks []factortest.Benchmark, err error) {
	for i, name := range t.AlphaAgainst {
		if slices.Contains(t.AlphaAgainst[:i], name) {
			return nil, fmt.Errorf("names %q twice", name)
		}
		returns, err := panel.Series(name, 0, 0) // it need not cover every period
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(returns[first:end], func(r float64) bool { return !math.IsNaN(r) }) {
			return nil, fmt.Errorf("series %q has no return from %s to %s, the dates of the test",
				name, data.FormatDate(panel.Dates[first]), data.FormatDate(panel.Dates[end-1]))
		}
		returns = slices.Clone(returns)
		panel.MakeSimple(returns)
		benchmarks = append(benchmarks, factortest.Benchmark{Name: name, Returns: returns})
	}
	return benchmarks, nil
}

// warnOfFactors says which figures are missing or suspect, and why.
func warnOfFactors(r *factortest.Result, s factortest.Setup, warn func(string)) {
	const bestHonestIC = 0.25
	last := len(r.Factors[0].Sorts) - 1
	for _, check := range []struct {
		holds  func(*factortest.Factor) bool
		advice string
	}{
		{func(f *factortest.Factor) bool { return f.RankIC.Periods == 0 },
			"nothing to test, as the values never differ between assets that have a return"},
		{func(f *factortest.Factor) bool { return f.RankIC.Periods > 0 && f.Rebalances == 0 },
			fmt.Sprintf("no portfolios, as there are never %d assets to sort; set quantiles lower", r.Quantiles)},
		{func(f *factortest.Factor) bool { return f.Rebalances > 0 && len(f.Sorts[last].LongShort.Dates) == 0 },
			"no portfolios by value, as some quantile never has an asset with a positive market value"},
		{func(f *factortest.Factor) bool { return math.Abs(f.RankIC.Mean) > bestHonestIC && f.RankIC.P < 0.001 },
			fmt.Sprintf("a rank IC beyond %v, which real signals do not reach; check that the values were known on "+
				"their dates", bestHonestIC)},
		{func(f *factortest.Factor) bool { return f.Stale },
			"the rows stop well before the returns do, and the last values are tested to the end; add rows, or set to"},
		{func(f *factortest.Factor) bool { return f.Slope.Periods > 0 && f.JointSlope.Periods == 0 },
			"no joint slope, as the assets are too few, or industries and earlier factors already hold the same"},
		{func(f *factortest.Factor) bool {
			return len(s.Benchmarks) > 0 && f.Sorts[0].Alpha.Periods < len(f.Sorts[0].LongShort.Dates)
		}, "alphas leave out periods, as the series do not cover them, or one series repeats the others"},
	} {
		var names []string
		for k := range r.Factors {
			if check.holds(&r.Factors[k]) {
				names = append(names, r.Factors[k].Name)
			}
		}
		if names != nil {
			warn(near.List(names) + ": " + check.advice)
		}
	}
}
