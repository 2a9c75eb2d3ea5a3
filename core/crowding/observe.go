package crowding

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/rank"
	"hyfa.dev/hyfa/core/signals"
)

// observe returns the indicators at each month end, at the close of the other given rows, and at the last close.
// It also returns the factor's return in each row.
func (s *Setup) observe(ctx context.Context, sorter *sorter, others []int) ([]Reading, []float64, error) {
	monthEnds, rows := signals.EveryMonth.Ends(s.Panel), len(s.Panel.Dates)
	var readings []Reading
	for _, end := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(monthEnds, others, []int{rows - 1})))) {
		if err := context.Cause(ctx); err != nil {
			return nil, nil, err
		}
		if r := sorter.read(end + 1); len(readings)+len(r.long.Assets) > 0 {
			_, r.monthEnd = slices.BinarySearch(monthEnds, end)
			readings = append(readings, r)
		}
	}
	if readings == nil {
		return nil, nil, errors.New("there are never " + s.needed(s.Flags))
	}
	returns, engine := s.hold(readings), kernel.New(s.Workers)
	defer engine.Rest()
	engine.Parallel(len(readings)*s.Window*len(s.Panel.Assets)*20, len(readings), func(k int) {
		if r := &readings[k]; len(r.long.Assets) > 0 && ctx.Err() == nil {
			s.measureComovement(r)
			s.measureReversals(r, returns)
			r.eligible = nil
		}
	})
	return readings, returns, context.Cause(ctx)
}

// hold returns the long leg's return less the short leg's in each row. Both are rebalanced at month ends.
func (s *Setup) hold(readings []Reading) []float64 {
	long, short := s.Market.Open(portfolio.Holdings{}, 0), s.Market.Open(portfolio.Holdings{}, 0)
	returns, open := nans(len(s.Panel.Dates)), false
	for k, r := range readings[:len(readings)-1] {
		if r.monthEnd && len(r.long.Assets) > 0 {
			long.Rebalance(r.row, r.long)
			short.Rebalance(r.row, r.short)
			open = true
		}
		for row := r.row; open && row < readings[k+1].row; row++ {
			returns[row] = long.Drift(row) - short.Drift(row)
		}
	}
	return returns
}

// leastInLeg is the fewest assets that can be said to move together.
const leastInLeg = 2

// needed says what a sort takes, and what to do if that is lacking.
func (s Settings) needed(flags []string) string {
	text := fmt.Sprintf("%d eligible assets whose values of the factor differ, which %d quantiles take; "+
		"check the factor, or set quantiles lower", leastInLeg*s.Quantiles, s.Quantiles)
	if len(flags) > 0 {
		text += fmt.Sprintf("; assets are left out where %s is other than 0, unless exclude = []",
			strings.Join(flags, " or "))
	}
	return text
}

// sorter forms the legs, at closes that ascend.
type sorter struct {
	*Setup
	raw     *data.Raw
	columns map[string]data.RawColumn
	seasons []int // by asset: the first row before which it has been listed long enough

	order          rank.Order
	groups         []rank.Group
	keep           []bool
	values, scores []float64
}

func newSorter(s *Setup) *sorter {
	assets := len(s.Panel.Assets)
	t := &sorter{
		Setup: s, raw: s.Exposures.Raw(), columns: map[string]data.RawColumn{}, seasons: make([]int, assets),
		groups: make([]rank.Group, s.Quantiles), keep: make([]bool, assets),
		values: make([]float64, assets), scores: make([]float64, assets),
	}
	for _, column := range t.raw.Columns {
		t.columns[column.Name] = column
	}
	for asset := range assets {
		first := 0
		for first < len(s.Panel.Dates) && math.IsNaN(s.Market.Returns.At(first, asset)) {
			first++
		}
		if first > 0 { // the others were listed before the data start
			t.seasons[asset] = first + *s.MinListed
		}
	}
	return t
}

// read returns the legs at the close before a row, with their valuation spreads.
func (t *sorter) read(row int) Reading {
	r := Reading{Date: t.Panel.Dates[row-1], Values: [Measures]float64(nans(Measures)), row: row}
	t.raw.MoveBefore(row)
	r.eligible = t.admit(row)
	if t.order.Sort(t.factor()); t.order.Len() < leastInLeg*t.Quantiles || !t.order.Varies() {
		return r
	}
	t.order.Split(t.groups)
	r.long, r.short = equally(t.groups[t.Quantiles-1]), equally(t.groups[0])
	for i, name := range t.Valuations {
		if name != "" {
			t.columns[name].Read(t.values)
			r.Values[i] = median(r.short, t.values) - median(r.long, t.values)
		}
	}
	return r
}

// stale warns of the inputs whose rows stop well before the returns do.
func (t *sorter) stale() (warnings []string) {
	names := slices.DeleteFunc(slices.Clone(t.Valuations[:]), func(name string) bool { return name == "" })
	for _, part := range t.Parts {
		names = append(names, part.Name)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if since, stale := t.columns[name].Stale(); stale {
			warnings = append(warnings, fmt.Sprintf("%q has no new rows after %s, so later readings rest on old values",
				name, data.FormatDate(t.Panel.Dates[since-1])))
		}
	}
	return warnings
}

// admit sets keep, and returns the assets that it marks.
func (t *sorter) admit(row int) (eligible []int) {
	for asset, status := range t.Market.Statuses(row) {
		t.keep[asset] = status == portfolio.Eligible && row >= t.seasons[asset]
	}
	for _, name := range t.Flags {
		t.columns[name].Read(t.values)
		for asset, flag := range t.values {
			t.keep[asset] = t.keep[asset] && (flag == 0 || math.IsNaN(flag))
		}
	}
	for asset, keep := range t.keep {
		if keep {
			eligible = append(eligible, asset)
		}
	}
	return eligible
}

// factor returns the values to sort by: NaN for an asset that is not kept, or has none of the parts.
func (t *sorter) factor() []float64 {
	blend := nans(len(t.keep))
	for _, part := range t.Parts {
		column, scores := t.columns[part.Name], t.values
		column.Read(t.values)
		for asset, keep := range t.keep {
			if !keep {
				t.values[asset] = math.NaN()
			}
		}
		if len(t.Parts) > 1 {
			if column.Standardize == data.AsGiven { // or else the part with the largest unit would decide
				column.Standardize = data.Rank
			}
			t.order.Sort(t.values)
			scores = t.scores
			column.Standardized(scores, t.values, &t.order)
		}
		for asset, score := range scores {
			if part.Negated {
				score = -score
			}
			if math.IsNaN(t.values[asset]) {
				continue
			} else if !math.IsNaN(blend[asset]) {
				score += blend[asset]
			}
			blend[asset] = score
		}
	}
	return blend
}

func equally(g rank.Group) (h portfolio.Holdings) {
	total := 0.0
	for _, share := range g.Shares {
		total += share
	}
	for i, asset := range g.Assets {
		h.Add(asset, g.Shares[i]/total)
	}
	return h
}
