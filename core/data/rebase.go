package data

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// jitter is the share by which prices that a vendor works out in single precision differ from download to download.
const jitter = 2e-6

// manyPrices are enough to show how they are rounded, and to have a rescaling move more than one.
const manyPrices = 20

// rebase puts prices that were adjusted since the archive's, as for a dividend, back on its scale, so that past returns
// stay as they were to the bit. Prices that changed in any other way stand. The grid's first rows came from the
// archive. It returns each asset's scale.
func (g *grid) rebase(old Archived, added int) []float64 {
	scales := slices.Repeat([]float64{1}, len(g.assets))
	rows, columns := placesOf(g.dates, old.Dates), locate(g.assets, old.Columns)
	differs := make([]bool, len(g.assets))
	for t := added; t < len(rows); t++ {
		if rows[t] < 0 {
			continue
		}
		was := old.Values.Row(rows[t])
		for i, now := range g.values.Row(t) {
			if columns[i] >= 0 && now > 0 && now != was[columns[i]] {
				differs[i] = true
			}
		}
	}
	p := priceColumn{was: make([]float64, len(rows)), now: make([]float64, len(rows)), added: added}
	for i, column := range columns {
		if column < 0 || !differs[i] && old.Scales[column] == 1 {
			continue
		}
		for t, row := range rows {
			if p.now[t], p.was[t] = g.values.At(t, i), math.NaN(); row >= 0 {
				p.was[t] = old.Values.At(row, column)
			}
		}
		scales[i] = p.rebase(old.Scales[column])
		for t, price := range p.now {
			g.values.Set(t, i, price)
		}
	}
	return scales
}

// priceColumn is one asset's prices, in the archive and in the files, by row.
type priceColumn struct {
	was, now []float64
	added    int   // the first rows of now are the archive's
	shared   []int // the later ones in which both have a price
}

// rebase changes now, and returns the new scale. The former one serves if there is no price to compare.
func (p *priceColumn) rebase(scale float64) float64 {
	p.shared = p.shared[:0]
	for t := p.added; t < len(p.now); t++ {
		if p.was[t] > 0 && p.now[t] > 0 {
			p.shared = append(p.shared, t)
		}
	}
	was, now := scale, 1.0
	if len(p.shared) > 0 {
		if first := p.shared[0]; !p.isRescaled() {
			for t := range p.added {
				p.now[t] = rescale(p.now[t], p.was[first], p.now[first])
			}
			return 1
		}
		last := p.shared[len(p.shared)-1]
		was, now = p.was[last], p.now[last]
	}
	for t := p.added; t < len(p.now); t++ {
		if given := p.now[t]; given > 0 {
			if p.now[t] = p.was[t]; !(p.was[t] > 0) {
				p.now[t] = rescale(given, now, was)
			}
			scale = p.now[t] / given
		}
	}
	return scale
}

// rescale turns from into to exactly, so that a price which has not moved has a return of zero.
func rescale(price, from, to float64) float64 {
	if from == to {
		return price
	}
	return to * (price / from)
}

// isRescaled reports whether every return is as it was, but for the rounding of prices.
// A lone price that changed among many was corrected, however slightly.
func (p *priceColumn) isRescaled() bool {
	changed := 0
	for _, t := range p.shared {
		if math.Abs(p.now[t]-p.was[t]) > jitter*p.was[t] {
			changed++
		}
	}
	var written precision
	if changed > 1 || changed == 1 && len(p.shared) < manyPrices {
		written = p.precision()
	}
	lastRatio, lastError := 0.0, 0.0
	for i, t := range p.shared {
		ratio, roundingError := p.now[t]/p.was[t], max(written.share(p.now[t]), written.share(p.was[t]))
		if i > 0 && math.Abs(ratio-lastRatio) > (jitter+roundingError+lastError)*max(ratio, lastRatio) {
			return false
		}
		lastRatio, lastError = ratio, roundingError
	}
	return true
}

// precision is how numbers were written: to a number of decimals, or of significant digits. The zero value is exact.
type precision struct {
	tick  float64 // the unit of the last decimal
	limit float64 // 10 to the number of digits
}

// precision goes by a sample of the file's prices.
func (p *priceColumn) precision() precision {
	const sample, leastDigits = 32, 5 // fewer digits come from a fixed number of decimals
	decimals, digits := 0, leastDigits
	if len(p.shared) < manyPrices {
		decimals = 2
	}
	for i := 0; i < len(p.shared); i += 1 + len(p.shared)/sample {
		whole, fraction, _ := strings.Cut(strconv.FormatFloat(p.now[p.shared[i]], 'f', -1, 64), ".")
		decimals, digits = max(decimals, len(fraction)), max(digits, len(strings.TrimLeft(whole+fraction, "0")))
	}
	return precision{math.Pow10(-decimals), math.Pow10(digits)}
}

// share returns the unit of a price's last digit, as a share of it.
func (p precision) share(price float64) float64 {
	unit := p.tick
	for unit > 0 && price >= unit*p.limit && unit < price {
		unit *= 10
	}
	return unit / price
}
