package signals

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/rank"
)

// across is a function of all assets' values in one period. Its statistics are those of the listed members of the
// universe, within each industry if it is given one, and are applied to other assets too.
type across struct {
	args    []*node
	grouped bool
	moves   []move // between the industries, if grouped
	run     func(*section)

	result kernel.Matrix // points × assets; empty if all assets have the same
}

// section is the work on one period.
type section struct {
	columns [][]float64 // the arguments, which may be overwritten
	dst     []float64   // starts as missing
	groups  []group

	industries []int // by asset; −1 is none
	coming     []move
	members    []bool

	scratch, sorted []float64
	order           rank.Order // of a group's sample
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
			read := a.args
			if a.grouped {
				read, a.moves = append(slices.Clip(read), industries), industries.moves
			}
			return c.node(fmt.Sprint(c.Op, a.grouped), c.on, read, func(n *node) {
				n.across, n.args, n.stage, n.perAsset, n.screened = a, nil, n.stage+1, a.grouped || !summary, false
				n.run = func(w *worker, dst []float64, _ [][]float64) { w.readColumn(dst, n, a.result) }
			})
		})
	}
}

// cross applies a function across assets, given its arguments with a row for each point.
func (e *evaluator) cross(ctx context.Context, n *node, values map[*node]kernel.Matrix) {
	a, assets, periods := n.across, len(e.Panel.Assets), n.grid.periods
	if n.perAsset {
		a.result = kernel.NewMatrix(len(periods), assets)
	} else {
		n.common = n.newColumn()
	}
	e.parallel(ctx, len(periods), pointsPerTask, func() func(from, to int) {
		s := newSection(a, assets)
		return func(from, to int) {
			for point := from; point < to; point++ {
				for i, arg := range a.args {
					copy(s.columns[i], values[arg].Row(point))
				}
				if n.perAsset {
					s.dst = a.result.Row(point)
				}
				e.readMembers(s.members, periods[point])
				s.moveTo(periods[point])
				s.choose()
				fill(s.dst, nan)
				if a.run(s); !n.perAsset {
					n.common[point] = s.dst[0]
				}
			}
		}
	})
}

// readMembers says which assets are listed, and in the universe, at a period's close.
func (e *evaluator) readMembers(dst []bool, period int) {
	for asset, status := range e.Market().Statuses(period + 1) {
		dst[asset] = status == portfolio.Eligible || status == portfolio.Halted && !e.Panel.Absent.At(period, asset)
	}
}

func newSection(a *across, assets int) *section {
	s := &section{
		dst: make([]float64, assets), members: make([]bool, assets), industries: make([]int, assets), coming: a.moves,
	}
	for range a.args {
		s.columns = append(s.columns, make([]float64, assets))
	}
	if a.grouped {
		s.industries = slices.Repeat([]int{-1}, assets)
	}
	s.divide()
	return s
}

// moveTo takes in the changes of industry up to a period. Periods must not descend.
func (s *section) moveTo(period int) {
	left := len(s.coming)
	for ; len(s.coming) > 0 && s.coming[0].Period <= period; s.coming = s.coming[1:] {
		s.industries[s.coming[0].asset] = s.coming[0].Industry
	}
	if len(s.coming) < left {
		s.divide()
	}
}

// divide sorts the assets into groups.
func (s *section) divide() {
	for i := range s.groups {
		s.groups[i].assets = s.groups[i].assets[:0]
	}
	for asset, at := range s.industries {
		if at >= 0 {
			for len(s.groups) <= at {
				s.groups = append(s.groups, group{})
			}
			s.groups[at].assets = append(s.groups[at].assets, int32(asset))
		}
	}
}

// choose sets each group's sample.
func (s *section) choose() {
	members := s.members
	for _, x := range s.columns {
		for asset, value := range x[:len(members)] {
			if math.IsNaN(value) {
				members[asset] = false
			}
		}
	}
	for i := range s.groups {
		g, n := &s.groups[i], 0
		sample := resize(&g.sample, len(g.assets))
		for _, asset := range g.assets {
			if sample[n] = asset; members[asset] {
				n++
			}
		}
		g.sample = sample[:n]
	}
}
