package data

import (
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/rank"
)

// Foresight is an exposure that holds returns from after the date on which it counts as known.
type Foresight struct {
	Name        string
	Skip        int     // periods between that date and those returns
	Periods     int     // that they cover; 0 is up to the block's next rows
	Correlation float64 // of the ranks, on average
}

const (
	// A sample is enough, since a column of returns matches them everywhere.
	sampledDates  = 32
	sampledAssets = 128

	ampleDates     = 8 // with fewer, a match must be closer
	leastCertainty = 6 // standard errors
)

// laterReturns are the spans that an exposure is held against. Any span up to a year of days is close to one of them.
var laterReturns = []Foresight{
	{Periods: 1}, {Periods: 0}, {Skip: 1, Periods: 1}, {Periods: 2}, {Periods: 3}, {Periods: 4}, {Periods: 5},
	{Periods: 7}, {Periods: 10}, {Periods: 15}, {Periods: 21}, {Periods: 30}, {Periods: 42}, {Periods: 63},
	{Periods: 90}, {Periods: 126}, {Periods: 180}, {Periods: 252},
}

// neighbours are the spans on either side of one, counted in its length.
var neighbours = []int{-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6}

// Foresight returns the view's exposures whose ranks match the returns after their dates, with a correlation of at
// least the given size. The match must be beyond chance, and must fail in the spans on either side: a strong signal,
// or the exposure to a dominant factor, matches those as well.
func (v *View) Foresight(least float64) (found []Foresight) {
	samples := map[*block]*sample{}
	for _, c := range v.Raw().Columns {
		b := c.from.block
		if samples[b] == nil {
			samples[b] = v.panel.sampleOf(b)
		}
		if f, ok := samples[b].bestMatch(c, least); ok {
			found = append(found, f)
		}
	}
	return found
}

// sample is some of a block's rows, on some of its dates.
type sample struct {
	panel   *Panel
	batches []batch
	gains   map[[3]int]*rank.Order // by batch, first period and end
}

// batch is rows that became known together.
type batch struct {
	entries      timeline
	period, next int // the first period to use them, and the first to use newer ones
}

func (p *Panel) sampleOf(b *block) *sample {
	s := &sample{panel: p, gains: map[[3]int]*rank.Order{}}
	last := len(p.Dates) - 1
	usable := b.timeline[:b.knownAt(p.closeBefore(last))]
	usable = usable[usable.knownAt(p.closeBefore(0).AddDate(0, 0, -7)):] // the opening may be a guess
	for i, end := 0, 0; i < sampledDates; i++ {
		at := max(end, i*len(usable)/sampledDates)
		if at >= len(usable) {
			break
		}
		known := usable[at].known
		end = usable.knownAt(known)
		one := batch{period: p.firstAfter(known), next: last + 1}
		if newer := b.knownAt(p.closeBefore(one.period)); newer < len(b.timeline) {
			one.next = p.firstAfter(b.timeline[newer].known)
		}
		rows := usable[usable.knownAt(known.Add(-time.Nanosecond)):end]
		for j := 0; j < len(rows); j += (len(rows) + sampledAssets - 1) / sampledAssets {
			one.entries = append(one.entries, rows[j])
		}
		s.batches = append(s.batches, one)
	}
	return s
}

// bestMatch returns the span whose returns a column matches most closely, if it matches any.
func (s *sample) bestMatch(c RawColumn, least float64) (best Foresight, found bool) {
	column := c.candidate
	if c.from.Market {
		column--
	}
	orders, values := make([]rank.Order, len(s.batches)), make([]float64, sampledAssets)
	for i, b := range s.batches {
		for j, e := range b.entries {
			values[j] = c.from.values.At(e.row, column)
		}
		orders[i].Sort(values[:len(b.entries)])
	}
	for _, f := range laterReturns {
		m := s.match(orders, f, 0)
		f.Name, f.Correlation = c.Name, m.mean()
		size := math.Abs(f.Correlation)
		if m.reaches(least) && size > math.Abs(best.Correlation) && s.match(orders, f, neighbours...).isFarBelow(size) {
			best, found = f, true
		}
	}
	return best, found
}

// match sums correlations and their squares, each weighted by the inverse of its variance under chance.
type match struct {
	sum, squares, weight float64
	dates                int
}

func (m match) mean() float64 { return m.sum / m.weight }

// reaches reports whether the correlation has the given size, and is beyond chance.
func (m match) reaches(least float64) bool {
	size, bar := math.Abs(m.mean()), 1-(1-least)*min(1, float64(m.dates)/ampleDates)
	// Fisher's z, capped since a few assets can match exactly by chance. Two tell nothing.
	return size >= bar && math.Atanh(min(size, 0.9))*math.Sqrt(m.weight-float64(m.dates)) >= leastCertainty
}

// isFarBelow reports whether neighbours' correlations are evidently smaller than a size, whatever their signs.
func (m match) isFarBelow(size float64) bool {
	byChance := float64(m.dates) // of the weighted squares
	return 2*m.dates >= len(neighbours) && math.Abs(m.mean()) < size/2 &&
		(m.squares-byChance)/(m.weight-byChance) < size*size/3
}

// match holds each batch's order against the returns of a span, moved by multiples of its length.
// It passes over a batch whose span overlaps the last one's, as that is no new evidence.
func (s *sample) match(orders []rank.Order, span Foresight, shifts ...int) (m match) {
	free := 0
	for i, b := range s.batches {
		first, length := b.period+span.Skip, span.Periods
		if length == 0 {
			length = b.next - b.period
		}
		if first < free || !orders[i].Varies() {
			continue
		}
		free = first + length
		for _, shift := range shifts {
			from := first + shift*length
			if from < 0 || from+length > len(s.panel.Dates) {
				continue
			}
			if r, assets := rank.Spearman(&orders[i], s.gainsOf(i, from, from+length)); !math.IsNaN(r) {
				w := float64(assets - 1)
				m = match{m.sum + w*r, m.squares + w*r*r, m.weight + w, m.dates + 1}
			}
		}
	}
	return m
}

// gainsOf ranks a batch's assets by their returns over the periods first, …, end−1.
func (s *sample) gainsOf(batch, first, end int) *rank.Order {
	key := [3]int{batch, first, end}
	if s.gains[key] != nil {
		return s.gains[key]
	}
	entries := s.batches[batch].entries
	gains, simple := slices.Repeat([]float64{math.NaN()}, len(entries)), !s.panel.Kind.IsLog()
	for t := first; t < end; t++ {
		returns := s.panel.Returns.Row(t)
		for j := range entries {
			switch r := returns[entries[j].asset]; {
			case math.IsNaN(r):
			case math.IsNaN(gains[j]):
				gains[j] = r
			case simple:
				gains[j] += r * (1 + gains[j])
			default:
				gains[j] += r
			}
		}
	}
	s.gains[key] = new(rank.Order)
	s.gains[key].Sort(gains)
	return s.gains[key]
}
