package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Predictor is a predictor at work on one series of forecasts. It keeps the cross-sections that it still needs, and
// what it last learnt.
type Predictor interface {
	Predict(ctx context.Context, round Round) (Prediction, error)
	Close() error
}

type localPredictor struct {
	predictor risk.Predictor
	lags      int
	sections  []risk.CrossSection

	trained risk.Trained
	use     []int // what it was trained on
}

func lagsOf(predictor risk.Predictor) int {
	if sequential, ok := predictor.(risk.Sequential); ok {
		return sequential.Lags()
	}
	return 0
}

func newLocalPredictor(predictor risk.Predictor) (Predictor, error) {
	p := &localPredictor{predictor: predictor, lags: lagsOf(predictor)}
	if p.lags < 0 || p.lags > risk.MostLags {
		return nil, fmt.Errorf("the predictor reads %d lags, and the most is %d", p.lags, risk.MostLags)
	}
	return p, nil
}

func (p *localPredictor) Predict(ctx context.Context, r Round) (prediction Prediction, err error) {
	defer catchPanic(&err)
	if len(p.sections)+len(r.Sections) == 0 || !r.Train && p.trained.Forecaster == nil {
		return prediction, errors.New("the first round needs a cross-section, and must train")
	}
	if len(p.sections) > 0 && len(r.Sections) > 0 {
		p.sections[len(p.sections)-1].Returns = r.Returns
	}
	p.sections = append(p.sections, r.Sections...)
	p.sections = slices.Delete(p.sections, 0, max(0, len(p.sections)-1-r.Window-p.lags))

	engine := kernel.Config{ISA: kernel.Best(), Threads: r.Threads, Tuning: r.Tuning}.New()
	defer engine.Rest()
	if r.Train {
		if err := p.train(ctx, engine, r); err != nil {
			return prediction, err
		}
		prediction.Chosen, prediction.Warnings = p.trained.Chosen, p.trained.Warnings
	}
	recent := narrowed(p.sections[max(0, len(p.sections)-1-p.lags):], p.use)
	if prediction.Returns, err = p.forecast(ctx, engine, recent); err == nil && r.Blank {
		prediction.Blanked, err = p.blank(ctx, engine, recent)
	}
	return prediction, err
}

func (p *localPredictor) train(ctx context.Context, e *kernel.Engine, r Round) (err error) {
	past := narrowed(p.sections[:len(p.sections)-1], r.Use)
	first := max(0, len(past)-r.Window)
	t := risk.Training{Features: r.Features, Earlier: past[:first:first], Window: past[first:], Seed: r.Seed, Engine: e}
	if !slices.ContainsFunc(t.Window, hasReturns) {
		return errors.New("the window has no returns to learn from")
	}
	if r.Use != nil {
		t.Features = nil
		for _, feature := range r.Use {
			t.Features = append(t.Features, r.Features[feature])
		}
	}
	if slices.Equal(r.Use, p.use) {
		t.State = p.trained.State
	}
	p.use = r.Use
	if p.trained, err = p.predictor.Train(ctx, t); err == nil && p.trained.Forecaster == nil {
		err = errors.New("the predictor returned no forecaster")
	}
	return err
}

func hasReturns(s risk.CrossSection) bool {
	return slices.ContainsFunc(s.Returns, func(r float64) bool { return !math.IsNaN(r) })
}

// forecast returns a copy, since a forecaster may reuse its memory, or return a view of the query's.
func (p *localPredictor) forecast(ctx context.Context, e *kernel.Engine, all []risk.CrossSection) ([]float64, error) {
	forecasts, err := p.trained.Forecaster.Forecast(ctx, queryOf(all, e))
	return slices.Clone(forecasts), err
}

func queryOf(all []risk.CrossSection, e *kernel.Engine) risk.Query {
	last := len(all) - 1
	return risk.Query{Present: all[last], Earlier: all[:last:last], Engine: e}
}

// blank forecasts without each feature in turn, in the present and in every lag.
func (p *localPredictor) blank(ctx context.Context, e *kernel.Engine, recent []risk.CrossSection) ([][]float64, error) {
	if blanker, ok := p.trained.Forecaster.(risk.Blanker); ok {
		return blanker.Blanked(ctx, queryOf(recent, e))
	}
	altered := slices.Clone(recent)
	for k := range altered {
		altered[k].Values = recent[k].Values.Clone()
	}
	forecasts := make([][]float64, recent[0].Values.Cols)
	for feature := range forecasts {
		for k, s := range altered {
			for i := range s.Assets {
				if s.Values.Set(i, feature, 0); feature > 0 {
					s.Values.Set(i, feature-1, recent[k].Values.At(i, feature-1))
				}
			}
		}
		var err error
		if forecasts[feature], err = p.forecast(ctx, e, altered); err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
	}
	return forecasts, nil
}

func (*localPredictor) Close() error { return nil }

// narrowed returns the cross-sections with only the given features, where nil is all.
func narrowed(sections []risk.CrossSection, features []int) []risk.CrossSection {
	if features == nil {
		return sections
	}
	sections = slices.Clone(sections)
	for k, s := range sections {
		sections[k].Values = kernel.NewMatrix(s.Values.Rows, len(features))
		sections[k].Values.Gather(s.Values, features)
	}
	return sections
}
