// Package predict walks predictors forward through cross-sections of characteristics, and scores their forecasts.
//
// A predictor is sent a cross-section's returns only with the next cross-section, when they have all come in.
package predict

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/core/session"
)

// Importance is a way to leave a feature out, in order to see what the forecasts lose.
type Importance string

// The ways.
const (
	Blank Importance = "blank" // set it to 0 in the forecast
	Refit Importance = "refit" // train without it, which repeats the walk for each feature
	None  Importance = "none"
)

// Settings are the choices that need no data. Zero values take defaults.
type Settings struct {
	Window     int // the cross-sections to train on; the default is 12
	RefitEvery int // forecasts between trainings; the default is 1
	Seed       uint64

	Importance Importance // the default is Blank
	Top        int        // if set, walk again with as many features, the most important so far

	Quantiles int     // the default is 10
	Cost      float64 // for each unit of value bought or sold
}

// Resolve checks the settings, and fills in their defaults.
func (s Settings) Resolve(features int) (Settings, error) {
	s.Window, s.RefitEvery = cmp.Or(s.Window, 12), cmp.Or(s.RefitEvery, 1)
	s.Importance, s.Quantiles = cmp.Or(s.Importance, Blank), cmp.Or(s.Quantiles, 10)
	switch {
	case s.Window < 0:
		return s, risk.OptionErrorf("window", "must be at least 1")
	case s.RefitEvery < 0:
		return s, risk.OptionErrorf("refit_every", "must be at least 1")
	case !slices.Contains([]Importance{Blank, Refit, None}, s.Importance):
		return s, risk.OptionErrorf("importance", "cannot be %q", s.Importance)
	case s.Importance == Refit && features < 2:
		return s, risk.OptionErrorf("importance", "cannot refit without the only feature")
	case s.Top < 0 || s.Top >= features:
		return s, risk.OptionErrorf("top", "must be fewer than the %d features", features)
	case s.Top > 0 && s.Importance == None:
		return s, risk.OptionErrorf("top", "ranks the features by their importance, which is turned off")
	}
	_, err := s.sorts().Resolve(1, 1)
	return s, err
}

func (s Settings) sorts() factortest.Settings {
	return factortest.Settings{Quantiles: s.Quantiles, Cost: s.Cost, Horizons: []int{1}}
}

// Setup is a series of forecasts, ready to be made.
type Setup struct {
	Settings // resolved

	Panel        *data.Panel
	Tape         *screen.Tape
	Market       *portfolio.Market
	Features     *data.View    // its industries are not read
	MarketValues kernel.Matrix // as in a factortest.Setup

	Rows  []int // before which cross-sections are taken, up to the last forecast
	First int   // the index among them of the first forecast
	End   int   // one past the last row that is scored
	Stale bool  // the features end long before the returns, and End with them

	// Open starts the predictors whose forecasts are averaged.
	Open     func(context.Context) ([]session.Predictor, error)
	Lags     int // the most cross-sections that any of them reads before the window
	Workers  int
	Tuning   kernel.Tuning
	Progress func(done, total int) // may be nil
}

// until returns the row after the span of the k-th cross-section.
func (s *Setup) until(k int) int {
	if k+1 < len(s.Rows) {
		return s.Rows[k+1]
	}
	return s.End
}

// periods returns the mean span of the cross-sections that the k-th is learnt from.
func (s *Setup) periods(k int) float64 {
	learnt := min(k, s.Window)
	return float64(s.Rows[k]-s.Rows[k-learnt]) / float64(learnt)
}

// isCutShort reports whether the returns end before half of the k-th forecast's span has passed. A few days must not
// count as a month, unless there is nothing else to score.
func (s *Setup) isCutShort(k int) bool {
	return k == len(s.Rows)-1 && k > s.First && float64(s.End-s.Rows[k]) < s.periods(k)/2
}

// Result is a series of forecasts, and how they fared.
type Result struct {
	Settings
	Assets   []string // the panel's
	Features []string

	All Series
	Top *Series // nil unless it was asked for

	Importance []Loss             // for each feature; nil unless it was asked for
	Portfolios *factortest.Result // with a factor for All, and one for Top
	Warnings   []string
}

// Series is the forecasts of one walk.
type Series struct {
	Forecasts []Forecast
	RankIC    factortest.Estimate
}

// Forecast is what was expected of one cross-section.
type Forecast struct {
	Row, End int       // it is scored on the rows Row, …, End−1
	Made     time.Time // the close before those
	First    time.Time // the date of Row; zero if it has not come
	Periods  float64   // that it is meant to cover: the mean span of those that it was learnt from

	Assets  []int
	Returns []float64
	Scale   float64 // the share of their differences that is to be expected, by how earlier forecasts came true

	Features []int                // that were used; nil is all
	Chosen   []map[string]float64 // by each predictor; nil unless they were trained for it
	Seconds  float64              // that they took to train and forecast, with the transfer of data
	Score
}

// Score is how a forecast fared over its span. Its figures are NaN if they cannot be computed.
type Score struct {
	RankIC    float64
	LongShort float64 // the highest quantile's return less the lowest's, equally weighted and before costs
}

// Loss is how much the mean scores fall without a feature.
type Loss struct{ RankIC, LongShort factortest.Estimate }

// Run makes the forecasts, and scores them.
func Run(ctx context.Context, s Setup) (*Result, error) {
	w := newWalk(&s)
	defer w.engine.Rest()
	r := &Result{Settings: s.Settings, Assets: s.Panel.Assets, Features: w.features}
	var without [][]Score // by feature, and then by forecast
	var err error
	if r.All, without, err = w.pass(ctx, func(int) []int { return nil }, s.Importance == Blank); err != nil {
		return nil, err
	}
	for f := 0; s.Importance == Refit && f < len(w.features); f++ {
		others := slices.Delete(risk.FullSet(len(w.features)).Candidates, f, f+1)
		series, _, err := w.pass(ctx, func(int) []int { return others }, false)
		if err != nil {
			return nil, err
		}
		without = append(without, series.scores())
	}
	scores := r.All.scores()
	for _, other := range without {
		r.Importance = append(r.Importance, lossOf(scores, other))
	}
	if s.Top > 0 {
		top, _, err := w.pass(ctx, func(n int) []int { return mostImportant(s.Top, scores[:n], without) }, false)
		if r.Top = &top; err != nil {
			return nil, err
		}
	}
	r.Warnings = slices.Concat(w.warnings, w.stale())
	r.Portfolios, err = r.sortPortfolios(ctx, &s)
	return r, err
}

// Seconds returns the predictors' wall time over all the forecasts.
func (s Series) Seconds() (sum float64) {
	for _, f := range s.Forecasts {
		sum += f.Seconds
	}
	return sum
}

func (s Series) scores() (scores []Score) {
	for _, f := range s.Forecasts {
		scores = append(scores, f.Score)
	}
	return scores
}

// lossOf holds the scores against as many of the others.
func lossOf(scores, others []Score) Loss {
	ics, spreads := make([]float64, len(scores)), make([]float64, len(scores))
	for i, s := range scores {
		ics[i], spreads[i] = s.RankIC-others[i].RankIC, s.LongShort-others[i].LongShort
	}
	return Loss{factortest.Mean(ics), factortest.Mean(spreads)}
}

// mostImportant returns the features without which the long-short return has fallen most, or nil if none is known to.
func mostImportant(n int, scores []Score, without [][]Score) []int {
	losses := make([]float64, len(without))
	for f, others := range without {
		losses[f] = lossOf(scores, others).LongShort.Mean
	}
	if !slices.ContainsFunc(losses, func(loss float64) bool { return !math.IsNaN(loss) }) {
		return nil
	}
	features := risk.FullSet(len(without)).Candidates
	slices.SortStableFunc(features, func(a, b int) int { return cmp.Compare(losses[b], losses[a]) })
	return slices.Sorted(slices.Values(features[:n]))
}
