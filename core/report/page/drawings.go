package page

import (
	"fmt"
	"math"
	"time"
)

// Interval draws an estimate and its margin against zero, on a scale that the rows of a table share.
// An estimate below the scale is an arrow.
type Interval struct {
	Value, Margin float64
	Low, High     float64 // the ends of the scale
	Ink           Ink
}

func (i Interval) layout() (string, any) {
	scale := newAxis(Linear, false, []float64{i.Low, i.High})
	at := func(x float64) percent { return min(max(scale.at(x), 0), 100) }
	if !finite(i.Margin) {
		i.Margin = 0
	}
	return "interval", struct {
		Zero, At, From, To percent
		Below              bool
		Ink                Ink
	}{at(0), at(i.Value), at(i.Value - i.Margin), at(i.Value + i.Margin), scale.at(i.Value) < 0, i.Ink}
}

// Bar draws a share between 0 and 1, and marks the share that was expected.
type Bar struct {
	Share, Expected float64
	Ink             Ink
}

func (b Bar) layout() (string, any) {
	at := func(share float64) percent { return percent(100 * min(max(share, 0), 1)) }
	return "bar", struct {
		Share, Expected percent
		Ink             Ink
	}{at(b.Share), at(b.Expected), b.Ink}
}

// Strip draws the periods in which something held. Where many periods share a spot, the shade gives their share.
type Strip struct {
	Held []bool
	Ink  Ink
}

func (s Strip) layout() (string, any) {
	const mostSpots = 200
	spots := min(len(s.Held), mostSpots)
	return "strip", struct {
		Spots int
		Paths map[percent]string
		Ink   Ink
	}{spots, s.paths(spots), s.Ink}
}

// paths returns the runs of spots, by their opacity.
func (s Strip) paths(spots int) map[percent]string {
	const shades = 4
	shadeOf := func(spot int) int {
		periods, held := s.Held[spot*len(s.Held)/spots:(spot+1)*len(s.Held)/spots], 0.0
		for _, holds := range periods {
			if holds {
				held++
			}
		}
		return int(math.Ceil(shades * held / float64(len(periods))))
	}
	paths := map[percent]string{}
	for first, end := 0, 0; first < spots; first = end {
		shade := shadeOf(first)
		for end < spots && shadeOf(end) == shade {
			end++
		}
		if shade > 0 {
			paths[percent(100*shade/shades)] += fmt.Sprintf("M%d .5H%d", first, end)
		}
	}
	return paths
}

// Timeline draws the dates for the strips above it.
type Timeline []time.Time

func (t Timeline) layout() (string, any) { return "timeline", dateTicks(t, 6) }
