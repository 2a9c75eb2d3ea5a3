package crowding

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

const (
	trainingShare = 0.8
	leastWeeks    = 50
)

// PaperOptions are the paper's choices for the predictors that it tried.
var PaperOptions = map[string]risk.Options{
	"gbdt": {
		"target": "raw", "depth": 3, "learning_rate": 0.1, "trees": 100,
		"row_share": 1.0, "feature_share": 1.0, "common_range": false,
	},
	"lstm": {"target": "raw", "layers": 2, "lags": 3, "fade": 1.0, "rate": 0.0005, "epochs": 15, "batch": 32},
}

// Predictor is one that forecasts the direction.
type Predictor struct {
	Name string
	Open func(context.Context) (session.Predictor, error)
}

// Direction tests forecasts of the sign of the factor's return over the next week. The predictors learn once, from
// the first 80% of the weeks, and are tested on the rest.
type Direction struct {
	Features []string
	Learnt   int         // weeks
	Dates    []time.Time // the first period of each week of the test
	Returns  []float64   // of the factor, in those weeks
	Calls    []Calls     // always being long comes first
}

// Calls are one predictor's.
type Calls struct {
	Name                string
	Long                []bool              // in each week of the test
	Accuracy, LongShare float64             // the shares of the weeks that it called rightly, and in which it was long
	Lead                factortest.Estimate // its accuracy over that of always being long
}

func (r *Result) forecastDirection(ctx context.Context, s *Setup, weeks []Reading) error {
	returns := nans(len(weeks)) // up to each week's close
	for k := 1; k < len(weeks); k++ {
		returns[k] = compounded(r.returns[weeks[k-1].row:weeks[k].row])
	}
	for len(weeks) > 0 && (math.IsNaN(returns[0]) || math.IsNaN(weeks[0].Values[VolatilityToMarket])) {
		weeks, returns = weeks[1:], returns[1:]
	}
	known := max(0, len(weeks)-1)
	if known < leastWeeks {
		r.Warnings = append(r.Warnings,
			fmt.Sprintf("the direction is not forecast, as it takes %d %ss and there are %d", leastWeeks, r.Step, known))
		return nil
	}
	d := &Direction{Learnt: int(trainingShare * float64(known))}
	sections := d.sections(weeks, returns)
	for _, week := range weeks[d.Learnt:known] {
		d.Dates = append(d.Dates, s.Panel.Dates[week.row])
	}
	d.Returns = returns[d.Learnt+1:]
	d.score("always_long", slices.Repeat([]bool{true}, len(d.Returns)))
	for _, p := range s.Predictors {
		round := session.Round{Features: d.Features, Window: d.Learnt, Seed: s.Seed, Threads: s.Workers}
		long, warnings, err := call(ctx, p, round, sections)
		if err != nil {
			return fmt.Errorf("predictor %q: %w", p.Name, err)
		}
		d.score(p.Name, long)
		r.Warnings = append(r.Warnings, warnings...)
	}
	r.Direction = d
	return nil
}

// sections makes each week but the last a cross-section of one asset. The features are the indicators that half the
// training weeks have, standardised on those weeks as predictors expect, and the last week's sign.
func (d *Direction) sections(weeks []Reading, returns []float64) []risk.CrossSection {
	var columns [][]float64
	for i := range Indicators {
		values := Series(weeks, i)
		if mean, deviation, n := moments(values[:d.Learnt]); 2*n >= d.Learnt && deviation > 0 {
			columns, d.Features = append(columns, standardised(values, mean, deviation)), append(d.Features, Names[i])
		}
	}
	signs := make([]float64, len(returns))
	for k, r := range returns {
		signs[k] = 2*one(r > 0) - 1
	}
	columns, d.Features = append(columns, signs), append(d.Features, "last_direction")
	sections := make([]risk.CrossSection, len(weeks)-1)
	for k := range sections {
		sections[k] = risk.CrossSection{
			Date: weeks[k].Date, Assets: []int{0}, Values: kernel.NewMatrix(1, len(columns)), Returns: []float64{signs[k+1]},
		}
		for j, column := range columns {
			sections[k].Values.Set(0, j, column[k])
		}
	}
	return sections
}

// call trains a predictor on the round's window, and then shows it one week at a time, without its outcome.
func call(
	ctx context.Context, p Predictor, round session.Round, sections []risk.CrossSection,
) (long []bool, warnings []string, _ error) {
	predictor, err := p.Open(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer predictor.Close()
	round.Train, round.Sections = true, slices.Clone(sections[:round.Window])
	for _, present := range sections[round.Window:] {
		outcome := present.Returns
		present.Returns = nil
		round.Sections = append(round.Sections, present)
		answer, err := session.Ask(ctx, predictor, round, present)
		if err != nil {
			return nil, nil, err
		}
		long, warnings = append(long, answer.Returns[0] > 0), append(warnings, answer.Warnings...)
		round.Train, round.Sections, round.Returns = false, nil, outcome
	}
	return long, warnings, nil
}

func (d *Direction) score(name string, long []bool) {
	c, leads := Calls{Name: name, Long: long}, make([]float64, len(long))
	for k, r := range d.Returns {
		right := one(long[k] == (r > 0))
		c.Accuracy, c.LongShare, leads[k] = c.Accuracy+right, c.LongShare+one(long[k]), right-one(r > 0)
	}
	c.Accuracy, c.LongShare, c.Lead = c.Accuracy/float64(len(long)), c.LongShare/float64(len(long)), factortest.Mean(leads)
	d.Calls = append(d.Calls, c)
}

func one(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
