package signals

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

const longestWindow = 1_000_000

// window is a length of time that ends in the present period, or a step back.
type window struct {
	unit   unit
	length int
	least  int // the fewest values that give a result; 0 until it is chosen
}

func (w window) String() string { return fmt.Sprintf("%s(%d)", w.unit, w.length) }

// readWindow reads a call's last argument: a number of periods, a call such as months(12, 120), or a name for either.
func (c call) readWindow(shortest int) (window, error) {
	e, from := c.follow(c.Args[len(c.Args)-1], c.site)
	w, numbers := window{unit: periods}, []Expr{e}
	if slices.Contains([]unit{periods, weeks, months, quarters}, unit(e.Op)) {
		if err := e.Check(); err != nil {
			return w, err
		}
		w.unit, numbers = unit(e.Op), e.Args
	}
	for i, number := range numbers {
		n, err := c.constant(number, place{site: from, on: c.on}, "a length of time")
		switch {
		case err != nil:
			return w, err
		case n < 0:
			return w, errors.New("a negative length of time would look forward")
		case n != math.Trunc(n) || n < float64(max(shortest, i)) || n > longestWindow:
			return w, fmt.Errorf("%v is not a whole number from %d to %d", n, max(shortest, i), longestWindow)
		case i == 0:
			w.length = int(n)
		default:
			w.least = int(n)
		}
	}
	if w.least > w.length && (w.unit == periods || w.unit == quarters) {
		return w, fmt.Errorf("%v cannot hold %d values", w, w.least)
	}
	return w, nil
}

// usualCount returns about how many values a window holds.
func (w window) usualCount(periodsPerYear float64) float64 {
	perYear := map[unit]float64{weeks: 52, months: 12}[w.unit]
	if perYear == 0 {
		return float64(w.length)
	}
	return float64(w.length) * periodsPerYear / perYear
}

// spans are a window's places for each point of a grid, among the points of another. Both ends never descend.
type spans struct {
	name       string
	within     *grid
	start, end []int
	least      int
}

// rolling compiles a function of the values in a window, given the nodes of its other arguments.
func rolling(build func(c call, s spans, args []*node) *node) func(call) *node {
	return func(c call) *node {
		w, err := c.readWindow(1)
		if err != nil {
			return c.fail(err)
		}
		usual := w.usualCount(c.Panel.PeriodsPerYear)
		switch {
		case w.least > 0:
		case c.Op == "latest":
			w.least = 1
		default:
			w.least = int(math.Ceil(usual / 2))
		}
		over := func(p place) *node {
			c.place = p
			s := c.spans(w)
			n := build(c, s, c.all(c.Args[:len(c.Args)-1], s.within))
			if float64(w.least) > math.Ceil(1.2*usual) {
				return c.apply("too slow", c.on, nil, n, c.lacking("more frequent returns", c.on))
			}
			return n
		}
		if w.unit != quarters {
			return c.byDate(c.place, over)
		}
		if len(c.on.periods) > mostPoints/w.length {
			return c.fail(errors.New("the windows of quarters are too long, or too deeply nested"))
		}
		return over(c.place)
	}
}

func (c call) spans(w window) spans {
	s := spans{name: w.String(), within: c.dense, least: w.least}
	if w.unit != quarters {
		for _, period := range c.on.periods {
			s.start, s.end = append(s.start, c.calendar.back(period, w.length, w.unit)+1), append(s.end, period+1)
		}
		return s
	}
	// A restatement changes the past, so each point has its own quarters, as they stand in its period.
	periods, back := []int{}, []int{}
	for point, period := range c.on.periods {
		s.start, s.end = append(s.start, len(periods)), append(s.end, len(periods)+w.length)
		for steps := w.length - 1; steps >= 0; steps-- {
			periods, back = append(periods, period), append(back, c.on.stepsBack(point)+steps)
		}
	}
	s.within = c.grid(periods, back)
	return s
}

func (g *grid) stepsBack(point int) int {
	if g.back == nil {
		return 0
	}
	return g.back[point]
}

// lag computes nothing: it asks for its argument at other points.
func lag(c call) *node {
	step, err := c.readWindow(0)
	switch {
	case err != nil:
		return c.fail(err)
	case step.least > 0:
		return c.fail(errors.New("a step back has no least count"))
	case step.length == 0:
		return c.arg(0)
	case step.unit == quarters:
		back := make([]int, len(c.on.periods))
		for point := range back {
			back[point] = c.on.stepsBack(point) + step.length
		}
		return c.compile(c.Args[0], c.at(c.grid(c.on.periods, back)))
	}
	return c.byDate(c.place, func(p place) *node {
		return c.gather("lag "+step.String(), p.on, p.on == c.dense && step.unit == periods,
			func(point int) int { return c.calendar.back(p.on.periods[point], step.length, step.unit) },
			func(on *grid) *node { return c.compile(c.Args[0], p.at(on)) })
	})
}

// sinceLag compiles a function that compares its argument with an earlier value of it.
func sinceLag(compare func(dst []float64, args [][]float64)) func(call) *node {
	return func(c call) *node {
		return c.apply(c.Op, c.on, func(_ *worker, dst []float64, args [][]float64) { compare(dst, args) }, c.arg(0), lag(c))
	}
}

func growth(dst []float64, args [][]float64) {
	divide(dst, args)
	for i := range dst {
		dst[i]--
	}
}

// once gives the value at the end of each week or month in the first period of the next, when that end is certain.
func once(u unit) func(call) *node {
	return func(c call) *node {
		ordinals := c.calendar.ordinals[u]
		return c.byDate(c.place, func(p place) *node {
			return c.gather(c.Op, p.on, false, func(point int) int {
				if period := p.on.periods[point]; period > 0 && ordinals[period] != ordinals[period-1] {
					return period - 1
				}
				return -1
			}, func(on *grid) *node { return c.compile(c.Args[0], p.at(on)) })
		})
	}
}
