package predict

import (
	"context"
	"iter"
	"math"
	"sync"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/rank"
)

// room is the memory that ranking reuses, as importance ranks once for each feature and date.
type room struct {
	order  rank.Order
	values []float64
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
			scores[k].RankIC, _ = rank.Spearman(order, &earned)
			scores[k].LongShort = meanReturn(order.Members(count-1, count), outcome) -
				meanReturn(order.Members(0, count), outcome)
		}
	})
	return scores
}

// meanReturn counts a member that has no return as flat, as a portfolio would find it.
func meanReturn(members iter.Seq2[int, float64], returns []float64) float64 {
	sum, shares := 0.0, 0.0
	for member, share := range members {
		if shares += share; !math.IsNaN(returns[member]) {
			sum += share * returns[member]
		}
	}
	return sum / shares
}

// sortPortfolios tests the forecasts as any factor is tested.
func (r *Result) sortPortfolios(ctx context.Context, s *Setup) (*factortest.Result, error) {
	block := &data.Computed{Standardize: data.AsGiven, Columns: []string{"all"}}
	series := []*Series{&r.All}
	if r.Top != nil {
		block.Columns, series = append(block.Columns, "top"), append(series, r.Top)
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
		Panel: s.Panel, Tape: s.Tape, Market: s.Market, First: s.Rows[s.First], End: s.End,
		MarketValues: s.MarketValues, Workers: s.Workers,
	}
	var err error
	if test.Factors, err = s.Panel.ViewOf(block); err != nil {
		return nil, err
	}
	test.Settings, _ = s.sorts().Resolve(len(series), s.Panel.PeriodsPerYear) // they have been checked
	test.Controls = test.Factors.Without(test.Factors)
	return factortest.Run(ctx, test)
}
