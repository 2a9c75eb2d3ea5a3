package backtest

import (
	"context"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
)

const drawnWarning = "the estimator takes no missing returns, so they were drawn from a factor model of the others; " +
	"drawn returns are never scored"

// drawer completes the returns for an estimator that takes no gaps, from what is known on each date.
type drawer struct {
	Drawing
	completed mirror // the estimator's History, in a walk that saves
}

// Drawing is what the host carries from refit to refit, so as to draw missing returns.
type Drawing struct {
	Start risk.State // of the factor model that it draws from

	// By column: the returns seen, and how many there were when the asset's gaps were last all drawn.
	Seen, SeenAtDraw []int
}

// complete returns an update, which p's History has just taken, with a draw in place of each missing return,
// and whether there was any.
func (d *drawer) complete(
	ctx context.Context, p risk.Problem, known factor.Known, u risk.Update,
) (risk.Update, bool, error) {
	returns := p.History.Returns()
	first := returns.Rows - len(u.Dates)
	gaps, kept := d.gapsOf(p.History, u)
	if len(gaps) == 0 {
		return u, false, nil
	}
	model, err := d.fit(ctx, p, known)
	if err == nil {
		err = factor.Draw(p, model, gaps)
	}
	u.Returns, u.Cells = returns.Slice(first, returns.Rows).Clone(), kept
	for _, c := range gaps {
		if c.Period >= first {
			u.Returns.Set(c.Period-first, c.Asset, c.Return)
		} else {
			u.Cells = append(u.Cells, c)
		}
	}
	return u, true, err
}

// gapsOf returns the cells to draw, and the update's amendments that stand as they are.
func (d *drawer) gapsOf(h *risk.History, u risk.Update) (gaps, kept []risk.Cell) {
	returns := h.Returns()
	first := returns.Rows - len(u.Dates)
	d.Seen = append(d.Seen, make([]int, len(u.Assets))...)
	gap := func(period, asset int) bool {
		missing := math.IsNaN(returns.At(period, asset))
		if missing {
			gaps = append(gaps, risk.Cell{Period: period, Asset: asset, Span: 1})
		}
		return missing
	}
	for t := first; t < returns.Rows; t++ {
		for asset := range d.Seen {
			if !gap(t, asset) {
				d.Seen[asset]++
			}
		}
	}
	for _, c := range u.Cells {
		if c.Period < first && !gap(c.Period, c.Asset) {
			kept = append(kept, c)
			d.Seen[c.Asset]++
		}
	}
	for _, asset := range d.renew() {
		for t := range first {
			gap(t, asset)
		}
	}
	return gaps, slices.DeleteFunc(kept, func(c risk.Cell) bool { return math.IsNaN(c.Return) || c.Span > 1 })
}

// pass counts an update that is known to have no gaps, since a later one may have some.
func (d *drawer) pass(u risk.Update) {
	d.Seen = append(d.Seen, make([]int, len(u.Assets))...)
	for asset := range d.Seen {
		d.Seen[asset] += len(u.Dates)
	}
	for _, c := range u.Cells {
		d.Seen[c.Asset]++
	}
	d.renew()
}

// renew returns the assets whose whole past is due to be drawn. A young asset's was drawn from little more than its
// peers, so it is drawn anew as its own history doubles.
func (d *drawer) renew() (due []int) {
	for asset, seen := range d.Seen {
		if asset == len(d.SeenAtDraw) {
			d.SeenAtDraw = append(d.SeenAtDraw, -1)
		}
		if seen > 2*d.SeenAtDraw[asset] {
			d.SeenAtDraw[asset], due = seen, append(due, asset)
		}
	}
	return due
}

// fit returns a factor model of every column.
func (d *drawer) fit(ctx context.Context, p risk.Problem, known factor.Known) (*risk.Model, error) {
	const mostFactors, tolerance = 15, 1e-4
	moments, err := factor.NewMoments(p, factor.FormRows, 0)
	if err != nil {
		return nil, err
	}
	solver, size := factor.NewSolver(), min(moments.Diagonal.Cols, p.Memory.Reach(len(p.History.Dates())))
	solver.Tolerance, p.Start = tolerance, d.Start
	fit, err := solver.Fit(ctx, p, min(mostFactors, (size+2)/5))
	if err != nil {
		return nil, err
	}
	d.Start = fit.State
	model, _, err := factor.Extend(p, fit.Model, risk.FullSet(len(d.Seen)).Candidates, known)
	return model, err
}
