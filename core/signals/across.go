package signals

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"hyfa.dev/hyfa/core/kernel"
)

// across is a function of all assets' values in one period. Its statistics are those of the listed members of the
// universe, within each industry if it is given one, and are applied to other assets too.
type across struct {
	args    []*node // the industries come last, if grouped
	grouped bool
	run     func(*section)

	values []kernel.Matrix // of the arguments, points × assets; the first becomes the result
}

// section is the work on one period.
type section struct {
	columns [][]float64 // the arguments, which may be overwritten
	dst     []float64   // starts as missing
	groups  []group
	sorted  []float64
}

// group is an industry, or the whole market.
type group struct {
	assets []int32
	sample []int32 // those that are members, and lack no argument
}

// crossSectional compiles a function across assets. One that is a summary gives the same value to a whole group.
func crossSectional(summary bool, run func(*section)) func(call) *node {
	return func(c call) *node {
		return c.byDate(c.place, func(p place) *node {
			c.place = p
			a := &across{run: run}
			var industries *node
			for i, arg := range c.Args {
				if labels := c.industries(arg); labels != nil && i > 0 && industries == nil {
					industries, a.grouped = labels, true
				} else {
					a.args = append(a.args, c.arg(i))
				}
			}
			if parameters := functions[c.Op].parameters; strings.HasSuffix(parameters, "industry?") &&
				len(a.args) > strings.Count(parameters, ",") {
				return c.fail(errors.New("the last argument must be industry, or the name of an industries block"))
			}
			if share := a.args[len(a.args)-1].constant; c.Op == "trim" && len(a.args) > 1 &&
				(share == nil || !(*share >= 0 && *share < 0.5)) {
				return c.fail(errors.New("the share must be a constant from 0 to below 0.5"))
			}
			if a.grouped {
				a.args = append(a.args, industries)
			}
			return c.node(fmt.Sprint(c.Op, a.grouped), c.on, a.args, func(n *node) {
				n.across, n.args, n.stage, n.perAsset, n.screened = a, nil, n.stage+1, a.grouped || !summary, false
				n.run = func(w *worker, dst []float64, _ [][]float64) {
					readColumn(dst, a.values[0], c.dense.periods[:len(dst)], w.asset)
				}
			})
		})
	}
}

// apply turns one point's arguments into its results.
func (a *across) apply(s *section, point int, members []bool) {
	s.columns = s.columns[:0]
	for _, values := range a.values {
		s.columns = append(s.columns, values.Row(point))
	}
	var industries []float64
	if a.grouped {
		s.columns, industries = s.columns[:len(s.columns)-1], s.columns[len(s.columns)-1]
	}
	s.divide(industries, members)
	fill(resize(&s.dst, len(members)), nan)
	a.run(s)
	copy(s.columns[0], s.dst)
}

func (s *section) divide(industries []float64, members []bool) {
	for i, g := range s.groups {
		s.groups[i] = group{g.assets[:0], g.sample[:0]}
	}
	for asset, counts := range members {
		at := 0
		if industries != nil {
			if at = int(industries[asset]); at < 0 {
				continue
			}
		}
		for len(s.groups) <= at {
			s.groups = append(s.groups, group{})
		}
		g := &s.groups[at]
		for _, x := range s.columns {
			counts = counts && !math.IsNaN(x[asset])
		}
		if g.assets = append(g.assets, int32(asset)); counts {
			g.sample = append(g.sample, int32(asset))
		}
	}
}
