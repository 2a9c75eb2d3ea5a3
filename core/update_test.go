package core_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/state"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// firstNight is the number of rows at the first update. Fifty more follow, and the walk scores a row after the last.
const firstNight, lastNight = rt.VendorRows - 51, rt.VendorRows - 1

// nosy takes no gaps, and its variances change with every cell of all that it is given.
type nosy struct{}

func (nosy) Info() risk.Info {
	return risk.Info{
		Name: "nosy", Exposures: true, PastExposures: true, Fields: []string{"cap"},
	}
}

func (nosy) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	caps, _ := p.History.Field("cap")
	sum := 0.0
	for t := range caps.Rows {
		for i, y := range p.History.Returns().Row(t) {
			if sum += y * y; caps.At(t, i) > 0 {
				sum += 1 / caps.At(t, i)
			}
		}
	}
	for _, past := range p.History.PastExposures() {
		sum += math.Abs(past.Values.At(0, past.Values.Cols-1))
	}
	return risk.Fit{Model: &risk.Model{Specific: slices.Repeat([]float64{sum * 1e-5}, caps.Cols)}}, nil
}

// spy keeps every model that its estimators return.
type spy struct {
	session.Provider
	session.Estimator
	models []*risk.Model
}

func newSpy(t *testing.T) *spy {
	library, err := session.NewLibrary(append(builtin.Components(), nosy{})...)
	rt.Check(t, err)
	return &spy{Provider: library}
}

func (s *spy) OpenEstimator(ctx context.Context, choice session.Choice) (_ session.Estimator, err error) {
	s.Estimator, err = s.Provider.OpenEstimator(ctx, choice)
	return s, err
}

func (s *spy) Fit(ctx context.Context, batch session.Batch) (session.Answers, error) {
	answers, err := s.Estimator.Fit(ctx, batch)
	s.models = append(s.models, answers.Models...)
	return answers, err
}

func nightlyModel(estimator string, options risk.Options, selector string) core.Model {
	m := core.Model{Name: estimator + " " + selector, Estimator: session.Choice{Name: estimator, Options: options}}
	if selector != "" {
		m.Selector = &session.Choice{Name: selector}
	}
	return m
}

func nightlyModels() []core.Model {
	three, five := risk.Options{"factors": 3}, risk.Options{"factors": 5}
	windowed, fixed := nightlyModel("ffa", three, ""), nightlyModel("ols", nil, "fixed")
	windowed.Name, windowed.Memory.Window = "window", 12
	fixed.Selector.Options = risk.Options{"candidates": []string{"size"}}
	return []core.Model{
		nightlyModel("adaptive", nil, ""), nightlyModel("fa", three, ""), nightlyModel("ffa", three, ""), windowed,
		nightlyModel("sample", nil, ""), nightlyModel("ledoit_wolf", nil, ""), nightlyModel("pca", three, ""),
		nightlyModel("capm", risk.Options{"market": "index"}, ""),
		nightlyModel("timeseries", risk.Options{"factors": []string{"index"}}, ""),
		nightlyModel("crosssection", risk.Options{"market_value": "cap"}, ""), nightlyModel("nosy", nil, ""),
		nightlyModel("hfa", five, "greedy"), nightlyModel("hfa", five, "stepwise"),
		nightlyModel("ols", nil, "exhaustive"), fixed,
	}
}

func load(t *testing.T, vendor *rt.Vendor, rows int) *data.Panel {
	panel, err := data.Load(t.Context(), vendor.Write(t, t.TempDir(), rows))
	rt.Check(t, err)
	return panel
}

// update makes one from the state as a file would give it back.
func update(t *testing.T, o core.Orchestrator, study core.Study, from *core.Updated) *core.Updated {
	t.Helper()
	return updateThrough(t, o, study, from, time.Time{})
}

func updateThrough(
	t *testing.T, o core.Orchestrator, study core.Study, from *core.Updated, date time.Time,
) *core.Updated {
	t.Helper()
	request := core.Update{Date: date}
	if from != nil {
		var file bytes.Buffer
		rt.Check(t, from.State.Write(&file))
		var err error
		request.From, err = state.Parse(file.Bytes())
		rt.Check(t, err)
	}
	updated, err := o.Update(t.Context(), study, request)
	rt.Check(t, err)
	return updated
}

func TestFiftyUpdatesEqualTheWalkForwardToTheBit(t *testing.T) {
	vendor, nights := rt.NewVendor(), map[int]*data.Panel{}
	whole := load(t, vendor, rt.VendorRows)
	for rows := firstNight; rows <= lastNight; rows++ {
		nights[rows] = load(t, vendor, rows)
		vendor.Reversed = !vendor.Reversed
	}
	for _, model := range nightlyModels() {
		for _, pace := range []struct{ refitEvery, rowsANight int }{{1, 1}, {5, 2}, {2, 25}} {
			t.Run(fmt.Sprintf("%s %v", model.Name, pace), func(t *testing.T) {
				t.Parallel()
				schedule := &backtest.Schedule{From: whole.Dates[firstNight], Warmup: new(4), RefitEvery: pace.refitEvery}
				study := core.Study{Panel: whole, Models: []core.Model{model}, Backtest: schedule}
				walk, nightly := newSpy(t), newSpy(t)
				periods := rt.Records(t, core.Orchestrator{Provider: walk, Workers: 1}, study)[0].Periods

				var last *core.Updated
				for rows := firstNight; rows <= lastNight; rows += pace.rowsANight {
					study.Panel = nights[rows]
					last = update(t, core.Orchestrator{Provider: nightly, Workers: 1}, study, last)
					rt.Equal(t, "the reason to start again", last.Restart, "")
					rt.Equal(t, "the periods that wait", last.Waiting, (rows-firstNight)%pace.refitEvery)
					if last.Fitted != nil {
						wantForecastOf(t, periods[last.Fitted.Periods-firstNight], last.Fitted, whole)
					}
				}
				rt.Equal(t, "the number of models", len(nightly.models), len(walk.models))
				for i := 0; i < len(walk.models) && !t.Failed(); i++ {
					rt.Equal(t, fmt.Sprint("model ", i), nightly.models[i], walk.models[i])
				}
			})
		}
	}
}

// wantForecastOf scores an exported model by the textbook, if every return that follows it was scored.
func wantForecastOf(t *testing.T, period backtest.Period, f *core.Fitted, whole *data.Panel) {
	t.Helper()
	rt.Equal(t, "the in-sample log-likelihood", f.Loglik, period.FitLoglik)
	rt.Equal(t, "the selection", f.Selected, period.Selected)
	model := *f.Model
	model.Assets = whole.Locate(f.Assets)
	returns := mat.DenseCopyOf(whole.Returns.Dense())
	if places, _ := rt.Observed(returns, f.Periods, model.Assets); len(places) == period.Assets {
		rt.Near(t, "the score", rt.ObservedScore(&model, returns, f.Periods), period.Loglik, 1e-9*math.Abs(period.Loglik))
	}
}
