package predict

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/rank"
)

// room is the memory that ranking reuses, as importance ranks once for each feature and date.
type room struct {
	order     rank.Order
	quantiles []rank.Group
	values    []float64
}

var rooms = sync.Pool{New: func() any { return new(room) }}

// score holds several forecasts against one outcome. Forecasts that are all alike know nothing, and score 0.
func (w *walk) score(forecasts [][]float64, outcome []float64) []Score {
	var earned rank.Order
	earned.Sort(outcome)
	scores := make([]Score, len(forecasts))
	w.engine.Parallel(len(forecasts)*len(outcome)*rank.Work, len(forecasts), func(k int) {
		room := rooms.Get().(*room)
		defer rooms.Put(room)
		order := &room.order
		order.Sort(forecasts[k])
		switch {
		case !earned.Varies():
			scores[k] = Score{math.NaN(), math.NaN()}
		case order.Varies():
			count := min(w.Quantiles, order.Len())
			room.quantiles = slices.Grow(room.quantiles[:0], count)[:count]
			quantiles := room.quantiles
			order.Split(quantiles)
			scores[k].RankIC, _ = rank.Spearman(order, &earned)
			scores[k].LongShort = meanReturn(quantiles[len(quantiles)-1], outcome) - meanReturn(quantiles[0], outcome)
		}
	})
	return scores
}

// meanReturn counts a member that has no return as flat, as a portfolio would find it.
func meanReturn(g rank.Group, returns []float64) float64 {
	sum, shares := 0.0, 0.0
	for i, member := range g.Assets {
		if shares += g.Shares[i]; !math.IsNaN(returns[member]) {
			sum += g.Shares[i] * returns[member]
		}
	}
	return sum / shares
}

// sortPortfolios tests the forecasts as any factor is tested.
func (r *Result) sortPortfolios(ctx context.Context, s *Setup) (*factortest.Result, error) {
	// No file's column can have these names.
	block := &data.Computed{Name: "\x00", Standardize: data.AsGiven, Columns: []string{"\x00all"}}
	series := []*Series{&r.All}
	if r.Top != nil {
		block.Columns, series = append(block.Columns, "\x00top"), append(series, r.Top)
	}
	rows := 0
	for _, f := range r.All.Forecasts {
		block.Dates, block.Assets, rows = append(block.Dates, f.Made), append(block.Assets, f.Assets), rows+len(f.Assets)
	}
	block.Values = kernel.NewMatrix(rows, len(series))
	for column, each := range series {
		row := 0
		for _, f := range each.Forecasts {
			for _, forecast := range f.Returns {
				block.Values.Set(row, column, forecast)
				row++
			}
		}
	}
	test := factortest.Setup{
		Panel: s.Panel.Apart(), Tape: s.Tape, Market: s.Market, First: s.Rows[s.First], End: s.End,
		MarketValues: s.MarketValues, Workers: s.Workers,
	}
	if err := test.Panel.AddComputed(block); err != nil {
		return nil, err
	}
	// The settings have been checked, and the names are there.
	test.Settings, _ = s.sorts().Resolve(len(series), s.Panel.PeriodsPerYear)
	test.Factors, _ = test.Panel.Columns([]string{block.Name})
	test.Controls, _ = test.Panel.Columns([]string{})
	result, err := factortest.Run(ctx, test)
	for k := 0; err == nil && k < len(series); k++ {
		result.Factors[k].Name = result.Factors[k].Name[1:]
	}
	return result, err
}

// Contest is one result's lead over another, on the dates that they share.
type Contest struct {
	A, B      int // indexes of the results
	RankIC    factortest.Estimate
	LongShort factortest.Estimate // of each period's return, equally weighted and after costs
}

// Compare tests each pair of results once, with p values that allow for the number of pairs.
func Compare(results []*Result) (contests []Contest) {
	for a, first := range results {
		for b := a + 1; b < len(results); b++ {
			second := results[b]
			x, y := first.Portfolios.Factors[0].Sorts[0].LongShort, second.Portfolios.Factors[0].Sorts[0].LongShort
			contests = append(contests, Contest{
				A: a, B: b, RankIC: lead(first.All.rankICs(), second.All.rankICs()),
				LongShort: lead(dated{x.Dates, x.Net}, dated{y.Dates, y.Net}),
			})
		}
	}
	var ics, spreads []*factortest.Estimate
	for i := range contests {
		ics, spreads = append(ics, &contests[i].RankIC), append(spreads, &contests[i].LongShort)
	}
	factortest.Adjust(ics, len(contests))
	factortest.Adjust(spreads, len(contests))
	return contests
}

type dated struct {
	dates  []time.Time
	values []float64
}

func (s Series) rankICs() (d dated) {
	for _, f := range s.Forecasts {
		d.dates, d.values = append(d.dates, f.Made), append(d.values, f.RankIC)
	}
	return d
}

func lead(a, b dated) factortest.Estimate {
	var differences []float64
	for i, date := range a.dates {
		if j, shared := slices.BinarySearchFunc(b.dates, date, time.Time.Compare); shared {
			differences = append(differences, a.values[i]-b.values[j])
		}
	}
	return factortest.Mean(differences)
}
