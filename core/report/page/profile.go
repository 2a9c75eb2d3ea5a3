package page

import (
	"image"
	"slices"
)

// Profile is a panel of lines over evenly spaced labels, among faint specks.
type Profile struct {
	Title  string
	Labels []string // as many are shown as there is room for
	Scale  Scale
	Series []Series    // with a value for each label
	Specks [][]float64 // any number for each label
}

func (f Profile) layout() (string, any) {
	const panelWidth, buckets = 220, 100 // the least width in page.css, in pixels
	shown, longest := slices.Clone(f.Specks), 0
	for _, s := range f.Series {
		shown = append(shown, s.Values)
	}
	for _, label := range f.Labels {
		longest = max(longest, len(label))
	}
	x := func(i int) percent { return 100 * (percent(i) + 0.5) / percent(len(f.Labels)) }
	y := newAxis(f.Scale, true, shown...)
	p := plot{Title: f.Title, Class: "panel", YTicks: y.ticks(5)}
	every := 1 + len(f.Labels)*(longest+1)*letterWidth/panelWidth
	var dust specks
	for i, label := range f.Labels {
		if i%every == 0 {
			p.XTicks = append(p.XTicks, tick{x(i), label})
		}
		for _, value := range f.Specks[i] {
			dust.add(x(i), y.at(value))
		}
	}
	p.Specks = dust.String()
	for _, s := range slices.Backward(f.Series) {
		var line path
		for _, i := range outline(s.Values, buckets) {
			line.to(x(i), y.at(s.Values[i]))
		}
		p.Strokes = append(p.Strokes, stroke{s.Key, line.String()})
	}
	return "plot", p
}

// specks are many small dots as one path, in which each is a line of no length.
type specks struct {
	path
	drawn map[image.Point]bool
}

// add leaves out a speck that would hide behind another.
func (s *specks) add(x, y percent) {
	if s.drawn == nil {
		s.drawn = map[image.Point]bool{}
	}
	if spot := image.Pt(int(4*x), int(2*y)); finite(float64(x+y)) && !s.drawn[spot] {
		s.to(x, y)
		s.data, s.drawing, s.drawn[spot] = append(s.data, "h0"...), false, true
	}
}
