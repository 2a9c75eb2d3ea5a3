package factortest

import (
	"math"

	"hyfa.dev/hyfa/core/rank"
)

const cells = DoubleQuantiles * DoubleQuantiles

// doubleSorter runs the portfolios of a factor's sort against one control.
type doubleSorter struct {
	control *exposure
	groups  [cells]rank.Group
	books   []doubleBook // by weighting
}

// doubleBook keeps only what its result needs, since 25 ledgers for each factor and control would fill the memory.
type doubleBook struct {
	book
	sums, periods [cells]float64
	spreads       [DoubleQuantiles + 1][]float64 // in each of the control's quantiles, and their mean
}

func newDoubleSorter(w *walk, control *exposure) *doubleSorter {
	d := &doubleSorter{control: control}
	for _, weighting := range w.weightings() {
		d.books = append(d.books, doubleBook{book: newBook(w, weighting, cells)})
	}
	return d
}

func (d *doubleSorter) rebalance(factor *rank.Order) {
	rank.Cross(d.groups[:], &d.control.eligible, factor, DoubleQuantiles)
	for i := range d.books {
		d.books[i].aim(d.groups[:])
		d.books[i].trade()
	}
}

func (d *doubleSorter) hold() {
	for i := range d.books {
		if d.books[i].open {
			d.books[i].hold()
		}
	}
}

// hold earns a period's returns. A cell that the last sort left empty has none.
func (b *doubleBook) hold() {
	var returns [cells]float64
	for cell, account := range b.accounts {
		if returns[cell] = account.Drift(b.w.period); len(b.targets[cell].Assets) == 0 {
			returns[cell] = math.NaN()
			continue
		}
		b.sums[cell] += returns[cell]
		b.periods[cell]++
	}
	var sum, count float64
	for i := range DoubleQuantiles {
		spread := returns[(i+1)*DoubleQuantiles-1] - returns[i*DoubleQuantiles]
		if b.spreads[i] = append(b.spreads[i], spread); !math.IsNaN(spread) {
			sum, count = sum+spread, count+1
		}
	}
	b.spreads[DoubleQuantiles] = append(b.spreads[DoubleQuantiles], sum/count)
}

func (d *doubleSorter) finish() (sorts []DoubleSort) {
	for _, b := range d.books {
		sort := DoubleSort{Control: d.control.Name, Weighting: b.weighting, Spread: b.w.estimate(b.spreads[DoubleQuantiles])}
		for cell, sum := range b.sums {
			sort.Means[cell/DoubleQuantiles][cell%DoubleQuantiles] = sum / b.periods[cell]
		}
		for i := range sort.Spreads {
			sort.Spreads[i] = b.w.estimate(b.spreads[i])
		}
		sorts = append(sorts, sort)
	}
	return sorts
}
