package page

import (
	"math"
	"slices"
	"testing"
	"time"

	rt "hyfa.dev/hyfa/internal/risktest"
)

func labels(ticks []tick) (all []string) {
	slices.SortFunc(ticks, func(a, b tick) int { return int(a.At - b.At) })
	for _, t := range ticks {
		all = append(all, t.Label)
	}
	return all
}

func TestTicksAreRound(t *testing.T) {
	for _, test := range []struct {
		scale     Scale
		low, high float64
		want      []string
	}{
		{Linear, -0.31, 0, []string{"−0.3", "−0.2", "−0.1", "0"}},
		{Linear, 0, 61000, []string{"0", "20k", "40k", "60k"}},
		{Linear, 3, 3, []string{"2.6", "2.8", "3", "3.2", "3.4"}},
		{Logarithmic, 0.1, 1000, []string{"0.1", "1", "10", "100", "1000"}},
		{Logarithmic, 0.8, 1.25, []string{"0.8", "0.9", "1", "1.1", "1.2"}},
	} {
		axis := newAxis(test.scale, false, []float64{test.low, math.NaN(), test.high})
		rt.Equal(t, "the ticks", labels(axis.ticks(5)), test.want)
	}
}

func TestDateTicksSuitTheSpan(t *testing.T) {
	rt.Equal(t, "days", labels(dateTicks(rt.Dates(3), 4)), []string{"2 Jan", "3 Jan"})
	rt.Equal(t, "quarters", labels(dateTicks(rt.Dates(360), 4)), []string{"Apr 2020", "Jul 2020", "Oct 2020"})
	rt.Equal(t, "decades", labels(dateTicks(rt.Dates(10000), 4)), []string{"2030", "2040"})
	var hours []time.Time
	for hour := range 7 {
		hours = append(hours, rt.Dates(1)[0].Add(time.Duration(hour)*time.Hour))
	}
	rt.Equal(t, "hours", labels(dateTicks(hours, 4)), []string{"03:00", "06:00"})
}

func TestAnOutlineKeepsSpikes(t *testing.T) {
	values := make([]float64, 1000)
	values[123], values[777], values[500] = 5, -5, math.NaN()
	rt.Equal(t, "the points", outline(values, 2), []int{0, 123, 501, 777, 999})
}

func TestAPathBreaksAtAGap(t *testing.T) {
	var p path
	for i, y := range []float64{50, 40, math.NaN(), 60, 60} {
		p.to(percent(10*i), percent(y))
	}
	rt.Equal(t, "the path", p.String(), "m0 500 100 -100m200 200 100 0")
}

func TestAStripShadesMixedSpots(t *testing.T) {
	held := slices.Concat(slices.Repeat([]bool{true}, 100), make([]bool, 100), slices.Repeat([]bool{true, false}, 100))
	rt.Equal(t, "the paths", Strip{Held: held}.paths(200), map[percent]string{100: "M0 .5H50", 50: "M100 .5H200"})
}
