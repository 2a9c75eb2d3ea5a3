package signals

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/rank"
)

// across is a function of all assets' values in one period. Its statistics are those of the listed members of the
// universe, within each industry if it is given one, and are applied to other assets too.
type across struct {
	args    []*node // the industries come last, if grouped
	grouped bool
	run     func(*section)

	result kernel.Matrix // assets × points; empty if all assets have the same
}

// section is the work on one period.
type section struct {
	columns [][]float64 // the arguments, which may be overwritten
	dst     []float64   // starts as missing
	groups  []group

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
			if a.grouped {
				a.args = append(a.args, industries)
			}
			return c.node(fmt.Sprint(c.Op, a.grouped), c.on, a.args, func(n *node) {
				n.across, n.args, n.stage, n.perAsset, n.screened = a, nil, n.stage+1, a.grouped || !summary, false
				n.run = func(w *worker, dst []float64, _ [][]float64) { copy(dst, a.result.Row(w.asset)) }
			})
		})
	}
}

// cross applies a function across assets, given its arguments with a row for each asset.
func (e *evaluator) cross(ctx context.Context, n *node, values map[*node]kernel.Matrix) {
	a, assets, periods := n.across, len(e.Panel.Assets), n.grid.periods
	if n.perAsset {
		a.result = kernel.NewMatrix(assets, len(periods))
	} else {
		n.common = n.newColumn()
	}
	e.parallel(ctx, len(periods), pointsPerTask, func() func(from, to int) {
		s, members, results := &section{}, make([]bool, assets), kernel.NewMatrix(pointsPerTask, assets)
		args := make([]kernel.Matrix, len(a.args))
		for i := range args {
			args[i] = kernel.NewMatrix(pointsPerTask, assets)
		}
		return func(from, to int) {
			for i, arg := range a.args {
				readPoints(args[i], values[arg], from, to)
			}
			for i, period := range periods[from:to] {
				for asset, status := range e.Market().Statuses(period + 1) {
					members[asset] = status != portfolio.Unlisted && !e.Panel.Absent.At(period, asset)
				}
				if a.apply(s, results.Row(i), args, i, members); !n.perAsset {
					n.common[from+i] = results.At(i, 0)
				}
			}
			writePoints(a.result, results, from, to)
		}
	})
}

// readPoints turns some columns of a matrix of assets × points into the rows of dst, and writePoints turns them back.
func readPoints(dst, byAsset kernel.Matrix, from, to int) {
	for asset := range byAsset.Rows {
		for i, value := range byAsset.Row(asset)[from:to] {
			dst.Data[i*dst.Stride+asset] = value
		}
	}
}

func writePoints(byAsset, rows kernel.Matrix, from, to int) {
	for asset := range byAsset.Rows {
		dst := byAsset.Row(asset)[from:to]
		for i := range dst {
			dst[i] = rows.Data[i*rows.Stride+asset]
		}
	}
}

// apply turns a row of each argument into its results.
func (a *across) apply(s *section, dst []float64, args []kernel.Matrix, row int, members []bool) {
	s.columns, s.dst = s.columns[:0], dst
	for _, arg := range args {
		s.columns = append(s.columns, arg.Row(row))
	}
	var industries []float64
	if a.grouped {
		s.columns, industries = s.columns[:len(s.columns)-1], s.columns[len(s.columns)-1]
	}
	s.divide(industries, members)
	fill(dst, nan)
	a.run(s)
}

// divide sorts the assets into groups. It takes those that lack an argument out of members.
func (s *section) divide(industries []float64, members []bool) {
	for _, x := range s.columns {
		for asset, value := range x[:len(members)] {
			if math.IsNaN(value) {
				members[asset] = false
			}
		}
	}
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
		if g.assets = append(g.assets, int32(asset)); counts {
			g.sample = append(g.sample, int32(asset))
		}
	}
}
