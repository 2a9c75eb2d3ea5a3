package page

import (
	"image"
	"slices"

	"github.com/jedib0t/go-pretty/v6/text"
)

// Scatter is a chart of labelled points. Of many, only the first few that have a Short are more than specks.
type Scatter struct {
	Title, XTitle  string
	XScale, YScale Scale
	Points         []Point // the first have the first claim to room for a label
	Steps          []Point // joined by a staircase, from left to right
}

// Point is labelled with its name if that fits, or else with Short.
type Point struct {
	Key
	Short string
	X, Y  float64
}

type dot struct {
	Key
	X, Y   percent
	Label  string
	DX, DY int // from the dot to its label, in pixels
	Anchor string
}

// Labels are placed for the chart's least size in page.css, in pixels.
const (
	plotWidth, plotHeight   = 560, 260
	letterWidth, lineHeight = 7, 12
	dotRadius               = 6 // with a little air
	longestLabel            = 24
	mostDots                = 30
)

func (s Scatter) layout() (string, any) {
	var xs, ys []float64
	for _, point := range s.Points {
		xs, ys = append(xs, point.X), append(ys, point.Y)
	}
	x, y := newAxis(s.XScale, false, xs), newAxis(s.YScale, true, ys)
	p := plot{Title: s.Title, XTitle: s.XTitle, XTicks: x.ticks(8), YTicks: y.ticks(7)}
	var stairs path
	for i, step := range s.Steps {
		if i > 0 {
			stairs.to(x.at(step.X), y.at(s.Steps[i-1].Y))
		}
		stairs.to(x.at(step.X), y.at(step.Y))
	}
	p.Strokes = []stroke{{Path: stairs.String()}}

	var taken []image.Rectangle
	var shorts []string
	var dust specks
	for i, point := range s.Points {
		if len(s.Points) > mostDots && (i >= mostDots || point.Short == "") {
			dust.add(x.at(point.X), y.at(point.Y))
		} else if d := (dot{Key: point.Key, X: x.at(point.X), Y: y.at(point.Y)}); finite(float64(d.X + d.Y)) {
			p.Dots, shorts = append(p.Dots, d), append(shorts, point.Short)
			taken = append(taken, image.Rectangle{d.centre(), d.centre()}.Inset(-dotRadius))
		}
	}
	for i := range p.Dots {
		d, labels := &p.Dots[i], shorts[i:i+1]
		if d.Ink > 0 || len(p.Dots) <= 2*Inks {
			labels = []string{text.Snip(d.Name, longestLabel, "…"), shorts[i]}
		}
		taken = append(taken, d.label(labels, taken))
	}
	slices.Reverse(p.Dots)
	p.Specks = dust.String()
	return "plot", p
}

func (d *dot) centre() image.Point { return image.Pt(int(d.X*plotWidth/100), int(d.Y*plotHeight/100)) }

// label gives the dot the first of the labels that has room beside it, and returns the room that it takes.
func (d *dot) label(labels []string, taken []image.Rectangle) image.Rectangle {
	const gap = dotRadius + 2
	within := image.Rect(0, -lineHeight, plotWidth, plotHeight)
	for _, label := range labels {
		width := letterWidth * text.StringWidthWithoutEscSequences(label)
		for _, side := range []struct {
			anchor       string
			dx, dy, left int
		}{
			{"start", gap, 0, gap}, {"end", -gap, 0, -gap - width},
			{"middle", 0, -lineHeight, -width / 2}, {"middle", 0, lineHeight, -width / 2},
			{"end", 0, -lineHeight, -width}, {"start", 0, -lineHeight, 0},
		} {
			room := image.Rect(side.left, side.dy-lineHeight/2, side.left+width, side.dy+lineHeight/2).Add(d.centre())
			if room.In(within) && !slices.ContainsFunc(taken, room.Overlaps) {
				d.Label, d.Anchor, d.DX, d.DY = label, side.anchor, side.dx, side.dy
				return room
			}
		}
	}
	return image.Rectangle{}
}
