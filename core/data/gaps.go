package data

import (
	"math"
	"slices"

	"hyfa.dev/hyfa/core/risk"
)

// pricesToReturns replaces prices by log returns. A move across missing prices is dated at its end, with its span.
func (p *Panel) pricesToReturns() {
	values := p.Returns
	lastPrice, lastRow := slices.Clone(values.Row(0)), make([]int, values.Cols)
	for t := 1; t < values.Rows; t++ {
		row := values.Row(t)
		for i, price := range row {
			if math.IsNaN(price) {
				continue
			}
			row[i] = math.Log(price / lastPrice[i])
			if math.IsInf(row[i], 0) { // the ratio is out of range, but its logarithm is not
				row[i] = math.Log(price) - math.Log(lastPrice[i])
			}
			if span := t - lastRow[i]; span > 1 && !math.IsNaN(row[i]) {
				p.Spans = append(p.Spans, risk.Cell{Period: t - 1, Asset: i, Return: row[i], Span: span})
			}
			lastPrice[i], lastRow[i] = price, t
		}
	}
	p.opening, p.Dates, p.Returns = p.Dates[0], p.Dates[1:], values.Slice(1, values.Rows)
}

// discard makes every number below least missing, and reports them. A run of one asset's is a single change.
func (p *Panel) discard(least float64, kind, noun string, from origin) {
	count, first := 0, ""
	type run struct{ change, end int }
	runs := map[int]run{}
	for t, date := range p.Dates {
		row := p.Returns.Row(t)
		for i, value := range row {
			if !(value < least) {
				continue
			}
			if count++; count == 1 {
				first = p.Assets[i] + " on " + FormatDate(date)
			}
			r, ok := runs[i]
			if !ok || r.end != t {
				r.change = len(p.Changes)
				p.Changes = append(p.Changes,
					Change{Kind: kind, Asset: p.Assets[i], From: date, Value: value, Detail: "taken as missing"})
			}
			row[i], p.Changes[r.change].To, runs[i] = math.NaN(), date, run{r.change, t + 1}
		}
	}
	if count > 0 {
		p.warnf("%s has %s, starting with %s: each is taken as missing", from.name, counted(count, noun), first)
	}
}
