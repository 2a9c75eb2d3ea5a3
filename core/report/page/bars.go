package page

// Bars is a panel of upright bars, side by side for each label, with a legend of the named series.
type Bars struct {
	Title   string
	Labels  []string    // an empty one has bars, but no tick
	Series  []Series    // with a value for each label
	Margins [][]float64 // if set: for each series, how far its whiskers reach either way
}

// box is a bar with its whisker.
type box struct {
	Ink                 Ink
	X, Y                stretch
	Middle, Top, Bottom percent
}

func (b Bars) layout() (string, any) {
	const filled = 0.8 // of each label's room
	margin := func(series, i int) float64 {
		if b.Margins == nil || !finite(b.Margins[series][i]) {
			return 0
		}
		return b.Margins[series][i]
	}
	shown := []float64{0}
	for s, series := range b.Series {
		for i, value := range series.Values {
			shown = append(shown, value-margin(s, i), value+margin(s, i))
		}
	}
	y, room := newAxis(Linear, true, shown), 100/percent(len(b.Labels))
	p := plot{Title: b.Title, Class: "panel", Keys: legendOf(b.Series), YTicks: y.ticks(5), Rules: []percent{y.at(0)}}
	width := filled * room / percent(len(b.Series))
	for i, label := range b.Labels {
		if label != "" {
			p.XTicks = append(p.XTicks, tick{(percent(i) + 0.5) * room, label})
		}
		for s, series := range b.Series {
			value, left := series.Values[i], (percent(i)+(1-filled)/2)*room+percent(s)*width
			if top := y.at(max(value, 0)); finite(value) && (value != 0 || margin(s, i) > 0) {
				p.Boxes = append(p.Boxes, box{
					series.Ink, stretch{left, width}, stretch{top, y.at(min(value, 0)) - top},
					left + width/2, y.at(value + margin(s, i)), y.at(value - margin(s, i)),
				})
			}
		}
	}
	return "plot", p
}
