package page

import (
	"cmp"
	"slices"
	"time"
)

// Lines is a chart of series over time. Its size does not grow with the number of dates.
type Lines struct {
	Title  string
	Dates  []time.Time
	Series []Series
	Scale  Scale

	Rules []float64 // levels to draw across the chart
	Band  []float64 // if set: a low and a high level, to shade between
	Least []float64 // levels that the chart shows whatever its series

	// A panel has half the width and no names at the lines' ends, and lets faint lines run off it.
	Panel bool
	Keyed bool // a legend of the named series stands above the chart
	Rough bool // half the detail, for pages of many charts
}

// Series has a value for each date. NaN is a gap.
type Series struct {
	Key
	Values []float64
}

// plot is a chart, laid out.
type plot struct {
	Title, Class   string
	XTitle         string
	Keys           Legend
	XTicks, YTicks []tick
	Rules          []percent
	Band           *stretch
	Strokes        []stroke
	Ends           []end
	Dots           []dot
	Specks         string // a path
	Boxes          []box
}

type stretch struct{ From, Length percent }

type stroke struct {
	Key
	Path string
}

// end names a line, beside the chart.
type end struct {
	Key
	At percent
}

func (l Lines) layout() (string, any) {
	shown, faint := [][]float64{l.Rules, l.Band, l.Least}, 0
	for _, s := range l.Series {
		if s.Ink == 0 {
			faint++
		}
		if s.Ink > 0 || !l.Panel {
			shown = append(shown, s.Values)
		}
	}
	p, y, ticks, buckets := plot{Title: l.Title, Class: "named"}, newAxis(l.Scale, true, shown...), 7, 240
	if l.Panel {
		p.Class, ticks, buckets = "panel", 4, 100
	}
	if l.Rough {
		buckets /= 2
	}
	if l.Keyed {
		p.Keys = legendOf(l.Series)
	}
	p.XTicks, p.YTicks = dateTicks(l.Dates, ticks), y.ticks(ticks+1)
	for _, level := range l.Rules {
		p.Rules = append(p.Rules, y.at(level))
	}
	if l.Band != nil {
		p.Band = &stretch{y.at(l.Band[1]), y.at(l.Band[0]) - y.at(l.Band[1])}
	}
	for _, s := range slices.Backward(l.Series) { // the first is drawn on top
		detail := buckets
		if s.Ink == 0 { // faint lines share the detail of a few
			detail = min(buckets, max(8, 8*buckets/faint))
		}
		var line path
		for _, t := range outline(s.Values, detail) {
			line.to(placeOf(t, len(l.Dates)), y.at(s.Values[t]))
		}
		p.Strokes = append(p.Strokes, stroke{s.Key, line.String()})
		if s.Ink > 0 && !l.Panel && len(line.data) > 0 {
			p.Ends = append(p.Ends, end{s.Key, percent(line.y) / 10})
		}
	}
	slices.Reverse(p.Ends)
	spread(p.Ends)
	return "plot", p
}

func legendOf(series []Series) (legend Legend) {
	for _, s := range series {
		if s.Name != "" {
			legend = append(legend, s.Key)
		}
	}
	return legend
}

// spread moves names apart until none covers another.
func spread(ends []end) {
	const apart = 7
	slices.SortStableFunc(ends, func(a, b end) int { return cmp.Compare(a.At, b.At) })
	for i := 1; i < len(ends); i++ {
		ends[i].At = max(ends[i].At, ends[i-1].At+apart)
	}
	limit := percent(100)
	for i := range slices.Backward(ends) {
		ends[i].At = min(ends[i].At, limit)
		limit = ends[i].At - apart
	}
}
