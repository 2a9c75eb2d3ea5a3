package predict

import (
	"context"
	"fmt"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/internal/near"
)

// walk is what the passes through one Setup share.
type walk struct {
	sections
	features    []string
	warnings    []string
	done, total int // forecasts, over all passes
}

func newWalk(s *Setup) *walk {
	w := &walk{Setup: s, raw: s.Features.Raw(), engine: kernel.New(s.Workers)}
	for _, column := range w.raw.Columns {
		w.features = append(w.features, column.Name)
	}
	w.room = kernel.NewMatrix(len(w.features), len(s.Panel.Assets))
	passes := 1 + min(s.Top, 1)
	if s.Importance == Refit {
		passes, w.kept = passes+len(w.features), map[int]risk.CrossSection{}
	}
	w.total = passes * (len(s.Rows) - s.First)
	return w
}

// pass makes every forecast. use gives the features to train on after a number of forecasts have been scored.
// If blank is set, it also scores the forecasts with each feature blanked.
func (w *walk) pass(
	ctx context.Context, use func(scored int) []int, blank bool,
) (s Series, without [][]Score, _ error) {
	predictors, err := w.Open(ctx)
	for _, p := range predictors {
		defer p.Close()
	}
	if err != nil {
		return s, nil, err
	}
	if w.raw = w.Features.Raw(); blank {
		without = make([][]Score, len(w.features))
	}
	round := session.Round{
		Features: w.features, Window: w.Window, Seed: w.Seed, Threads: w.Workers, Tuning: w.Tuning,
	}
	for k := max(0, w.First-w.Window-w.Lags); k < w.First; k++ {
		section := w.at(k)
		section.Returns = w.labels(k, section.Assets)
		round.Sections = append(round.Sections, section)
	}
	var ics []float64
	var past record
	for k := w.First; k < len(w.Rows); k++ {
		present := w.at(k)
		if round.Sections, round.Train = append(round.Sections, present), (k-w.First)%w.RefitEvery == 0; round.Train {
			round.Use = use(k - w.First)
		}
		w.engine.Rest()
		f, err := w.forecast(ctx, predictors, round, k)
		var blanked [][]float64
		if err == nil && blank {
			blanked, err = ensemble(predictors).blanked(ctx, round, present)
		}
		if err != nil {
			return s, nil, fmt.Errorf("at the close of %s: %w", data.FormatDate(present.Date), err)
		}
		scores := w.score(append([][]float64{f.Returns}, blanked...), w.outcome(k, f.Assets))
		for feature, score := range scores[1:] {
			without[feature] = append(without[feature], score)
		}
		f.Score, f.Scale = scores[0], past.scale()
		s.Forecasts, ics = append(s.Forecasts, f), append(ics, f.RankIC)
		if round.Sections = nil; k+1 < len(w.Rows) {
			round.Returns = w.labels(k, f.Assets)
			past.add(f.Returns, round.Returns)
		}
		if err := context.Cause(ctx); err != nil {
			return s, nil, err
		}
		if w.done++; w.Progress != nil {
			w.Progress(w.done, w.total)
		}
	}
	s.RankIC = factortest.Mean(ics)
	return s, without, nil
}

// forecast asks about the k-th cross-section, which ends the round.
func (w *walk) forecast(ctx context.Context, e ensemble, round session.Round, k int) (Forecast, error) {
	present := round.Sections[len(round.Sections)-1]
	f := Forecast{Row: w.Rows[k], End: w.until(k), Made: present.Date, Assets: present.Assets, Features: round.Use}
	if f.Periods = w.periods(k); f.Row < len(w.Panel.Dates) {
		f.First = w.Panel.Dates[f.Row]
	}
	began := time.Now()
	answers, err := e.ask(ctx, round, present)
	if err != nil {
		return f, err
	}
	f.Seconds, f.Returns = time.Since(began).Seconds(), mean(answers)[0]
	for _, answer := range answers {
		if round.Train {
			f.Chosen = append(f.Chosen, answer.Chosen)
		}
		for _, warning := range answer.Warnings {
			if !slices.Contains(w.warnings, warning) {
				w.warnings = append(w.warnings, warning)
			}
		}
	}
	return f, nil
}

// stale warns of the features whose rows stop well before the last pass did.
func (w *walk) stale() []string {
	var names []string
	for _, column := range w.raw.Columns {
		if _, stale := column.Stale(); stale {
			names = append(names, column.Name)
		}
	}
	if names == nil {
		return nil
	}
	return []string{near.List(names) + ": the rows stop well before the forecasts do, so later ones rest on old values"}
}
