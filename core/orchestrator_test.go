package core_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const periods, assets, scored = 90, 20, 12

func orchestrator(t testing.TB, workers int) core.Orchestrator {
	library, err := session.NewLibrary(builtin.Components()...)
	rt.Check(t, err)
	return core.Orchestrator{Provider: library, Workers: workers}
}

func plainStudy(t *testing.T) core.Study {
	return rt.Study(rt.Draw(1, periods, assets, 3, 2).Panel(t), scored)
}

// papersStudy has only the models of the paper, which some tests know by their places.
func papersStudy(t *testing.T) core.Study {
	study := plainStudy(t)
	study.Models = slices.DeleteFunc(study.Models, func(m core.Model) bool { return m.Name == "adaptive" })
	return study
}

// datedStudy has exposures and industries that change daily. From the given rows on, its data are altered.
func datedStudy(t *testing.T, returnsFrom, exposuresFrom int) core.Study {
	market := rt.Market{Returns: rt.Draw(2, periods, assets, 0, 3).Returns}
	for row := returnsFrom; row < periods; row++ {
		slices.Reverse(market.Returns.RawRowView(row))
	}
	panel := market.Panel(t)
	styles := data.Exposures{Name: "styles", Columns: []string{"size", "value"}}
	values, sectors := rt.Normals(7, periods*assets, 2), data.Industries{Name: "sector"}
	for row := range periods * assets {
		styles.Dates = append(styles.Dates, panel.Dates[row/assets])
		styles.Assets = append(styles.Assets, panel.Assets[row%assets])
		sectors.Labels = append(sectors.Labels, []string{"banks", "mines"}[row%2])
		if row/assets >= exposuresFrom && row%3 == 0 {
			floats.Scale(-3, values.RawRowView(row))
			sectors.Labels[row] = ""
		}
	}
	styles.Values, sectors.Dates, sectors.Assets = values, styles.Dates, styles.Assets
	rt.Check(t, errors.Join(panel.AddExposures(styles), panel.AddIndustries(sectors)))
	return rt.Study(panel, scored)
}

func TestLaterDataChangeNothingEarlier(t *testing.T) {
	const intact = 6 // of the scored periods
	o, cut := orchestrator(t, 2), periods-scored+intact
	original, altered := datedStudy(t, periods, periods), datedStudy(t, cut, cut)
	want, newReturns := rt.Records(t, o, original), rt.Records(t, o, altered)
	newExposures := rt.Records(t, o, datedStudy(t, periods, cut))
	for i, w := range want {
		got := newReturns[i].Periods
		rt.Equal(t, w.Name+" before the change", got[:intact], w.Periods[:intact])
		rt.Equal(t, w.Name+" scores the changed row otherwise", got[intact].Loglik != w.Periods[intact].Loglik, true)
		rt.Equal(t, w.Name+"'s forecast of that row", got[intact].MinVarVolatility, w.Periods[intact].MinVarVolatility)

		// Exposures dated t first matter on t + 1.
		rt.Equal(t, w.Name+" up to new exposures", newExposures[i].Periods[:intact+1], w.Periods[:intact+1])
		if w.Name == "hfa" && newExposures[i].Periods[intact+1].Loglik == w.Periods[intact+1].Loglik {
			t.Error("new exposures went unused")
		}

		var models []*risk.Model
		for _, study := range []core.Study{original, altered} {
			fitted, err := o.Fit(t.Context(), study, w.Name, study.Panel.Dates[cut-1])
			rt.Check(t, err)
			models = append(models, fitted.Model)
		}
		rt.Equal(t, w.Name+" fitted before the change", models[1], models[0])
	}
}

func TestWorkersAndTuningChangeNoBit(t *testing.T) {
	study := plainStudy(t)
	want := rt.Records(t, orchestrator(t, 1), study)
	for _, workers := range []int{2, 3, 16} {
		o := orchestrator(t, workers)
		o.Tuning = kernel.DefaultTuning()
		o.Tuning.ThreadWork, o.Tuning.SymmetricDepth, o.Tuning.GeneralDepth, o.Tuning.UpdateDepth = 1, 8, 8, 8
		rt.Equal(t, "the records", rt.Records(t, o, study), want)
	}
}

func TestFitGivesTheBacktestsFirstForecast(t *testing.T) {
	o, study := orchestrator(t, 1), plainStudy(t)
	for _, record := range rt.Records(t, o, study) {
		fitted, err := o.Fit(t.Context(), study, record.Name, study.Panel.Dates[periods-scored-1])
		rt.Check(t, err)
		first := record.Periods[0]
		rt.Equal(t, record.Name+"'s choice", fitted.Selected, first.Selected)
		rt.Near(t, record.Name+"'s score", first.Loglik,
			rt.Score(fitted.Model.Dense(), study.Panel.Returns.Dense().RowView(periods-scored)), 1e-6)
	}
}

func TestCancellingKeepsWhatFinished(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := orchestrator(t, 1)
	o.Progress = func(model string, done, _ int) {
		if model == "ffa" && done == 5 {
			cancel()
		}
	}
	comparison, err := o.Run(ctx, papersStudy(t))
	rt.Equal(t, "the error", err.Error(), context.Canceled.Error())
	var finished []int
	for _, record := range comparison.Records {
		finished = append(finished, len(record.Periods))
	}
	rt.Equal(t, "the periods finished", finished, []int{scored, 5, 0, scored, scored})
	rt.Equal(t, "the models compared", len(comparison.Summaries), 3)
}

func TestValidateBlamesTheSetting(t *testing.T) {
	for want, spoil := range map[string]func(*core.Study){
		"the study has no model":                 func(s *core.Study) { s.Models = nil },
		"model.fa: another model has":            func(s *core.Study) { s.Models[1].Name = "fa" },
		"model.ffa.window: set either":           func(s *core.Study) { s.Models[1].Memory.HalfLife = 9 },
		"model.ffa.estimator.factors: 4 factors": func(s *core.Study) { s.Models[1].Memory.Window = 4 },
		"model.fa.selector: estimator":           func(s *core.Study) { s.Models[0].Selector = s.Models[3].Selector },
		"model.fa.exposures: estimator":          func(s *core.Study) { s.Models[0].Exposures = []string{"f0"} },
		"model.fa.estimator: there is no":        func(s *core.Study) { s.Models[0].Estimator.Name = "greedy" },
		"model.hfa.exposures:":                   func(s *core.Study) { s.Models[2].Exposures = []string{"f9"} },
		"model.greedy.selector: there is":        func(s *core.Study) { s.Models[3].Exposures = []string{} },
		"backtest.warmup: leaves":                func(s *core.Study) { s.Backtest.Warmup = new(periods - scored) },
		"backtest.from: is after":                func(s *core.Study) { s.Backtest.From = rt.Dates(100)[99] },
	} {
		study := papersStudy(t)
		spoil(&study)
		_, err := orchestrator(t, 1).Validate(t.Context(), study)
		rt.Fails(t, err, want)
	}
}
