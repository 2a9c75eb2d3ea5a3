package backtest

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
)

// Issued is a model as it stood before some row, for a job that names assets as the panel does.
// It is valid until the next is issued.
type Issued struct {
	Known []int // the assets that the estimator has been told of, among which its exposures are standardised

	model  *risk.Model
	places []int // in the model, for each of the panel's assets; −1 if it is not covered
}

// Covers reports whether an asset has a forecast.
func (d *Issued) Covers(asset int) bool { return d.places[asset] >= 0 }

// Over returns the model of the given assets. One that is not covered, such as a holding that has left the universe,
// gets the mean variance and no correlation.
func (d *Issued) Over(assets []int) *risk.Model {
	if d.model.Covariance != nil {
		return &risk.Model{Covariance: d.covarianceOver(assets)}
	}
	m := &risk.Model{
		Factors: d.model.Factors, FactorCovariance: d.model.FactorCovariance,
		Specific: slices.Repeat([]float64{mean(d.model.Size(), func(i int) float64 { return d.model.Specific[i] })},
			len(assets)),
	}
	if len(m.Factors) > 0 {
		m.Exposures = mat.NewDense(len(assets), len(m.Factors), nil)
	}
	for i, asset := range assets {
		if place := d.places[asset]; place >= 0 {
			if m.Specific[i] = d.model.Specific[place]; m.Exposures != nil {
				copy(m.Exposures.RawRowView(i), d.model.Exposures.RawRowView(place))
			}
		}
	}
	return m
}

func (d *Issued) covarianceOver(assets []int) *mat.SymDense {
	all, part := d.model.Covariance, mat.NewSymDense(len(assets), nil)
	typical := mean(d.model.Size(), func(i int) float64 { return all.At(i, i) })
	for i, asset := range assets {
		if !d.Covers(asset) {
			part.SetSym(i, i, typical)
			continue
		}
		for j := i; j < len(assets); j++ {
			if d.Covers(assets[j]) {
				part.SetSym(i, j, all.At(d.places[asset], d.places[assets[j]]))
			}
		}
	}
	return part
}

func mean(n int, of func(i int) float64) (sum float64) {
	for i := range n {
		sum += of(i)
	}
	return sum / float64(n)
}

// Issue fits the model before each of the given rows, which ascend from the calendar's first, and hands it to use.
// A selector also steps on the calendar's dates in between. Issue returns the fits' warnings.
func Issue(ctx context.Context, s Setup, rows []int, use func(row int, model *Issued) error) ([]string, error) {
	w, start := newWalker(s), s.Calendar.Start(s.Selector != nil)
	for row := start; ; row++ {
		due := row == rows[0]
		if due || s.Selector != nil && (row == start || s.Calendar.refits(row)) {
			if err := w.refit(ctx, row); err != nil {
				return w.warnings, err
			}
		}
		if due {
			if err := use(row, w.issue()); err != nil || len(rows) == 1 {
				return w.warnings, err
			}
			rows = rows[1:]
		}
		if err := w.scoreProposals(row); err != nil {
			return w.warnings, err
		}
	}
}

func (w *walker) issue() *Issued {
	d := &Issued{Known: w.feed.assets, model: w.forecast.Model, places: slices.Repeat([]int{-1}, len(w.Panel.Assets))}
	for place, column := range w.live {
		d.places[w.feed.assets[column]] = place
	}
	return d
}
