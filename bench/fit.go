package bench

import (
	"context"
	"fmt"
	"time"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/simulate"
)

// The jobs that Fit can time.
const (
	JobCold   = "cold"   // one ffa fit from a cold start, with equal weights
	JobDay    = "day"    // one walk-forward day of ffa, with a half-life of 60
	JobGreedy = "greedy" // one such day of greedy hfa, with ten candidates
)

// Jobs lists them.
var Jobs = []string{JobCold, JobDay, JobGreedy}

// Shape is the size of a fit.
type Shape struct {
	Periods, Assets, Factors int
}

// FitResult is one measurement of a job, on the data of the paper's third experiment.
type FitResult struct {
	Job            string  `json:"job"`
	N              int     `json:"n"`
	M              int     `json:"m"`
	K              int     `json:"k"`
	Threads        int     `json:"threads"`
	Seconds        float64 `json:"seconds"` // through plugins, as the commands report it
	Spread         float64 `json:"spread"`  // interquartile range over median
	LibrarySeconds float64 `json:"library_seconds"`
	Loglik         float64 `json:"loglik"`     // in sample for a cold fit; otherwise of the forecasts
	Iterations     float64 `json:"iterations"` // of the fit, or the mean of those that were scored
	CPU            string  `json:"cpu"`
}

// FitBench times the same jobs through plugins and as a library.
type FitBench struct {
	Plugins, Library core.Orchestrator // with the same Workers
	Samples          int
}

// Fit times one job.
func (b FitBench) Fit(ctx context.Context, job string, shape Shape) (FitResult, error) {
	result := FitResult{
		Job: job, N: shape.Periods, M: shape.Assets, K: shape.Factors, Threads: b.Plugins.Workers, CPU: CPU(),
	}
	study, err := fitStudy(job, shape)
	if err != nil {
		return result, err
	}
	var timings [2]timing
	for range b.Samples {
		for i, o := range []core.Orchestrator{b.Library, b.Plugins} {
			seconds, err := measure(ctx, o, study, &result)
			if err != nil {
				return result, err
			}
			timings[i] = append(timings[i], seconds)
		}
	}
	result.LibrarySeconds, result.Seconds, result.Spread = timings[0].median(), timings[1].median(), timings[1].spread()
	return result, nil
}

func fitStudy(job string, shape Shape) (core.Study, error) {
	model := core.Model{
		Name: job, Memory: risk.Memory{HalfLife: paperHalfLife},
		Estimator: session.Choice{Name: "ffa", Options: risk.Options{"factors": shape.Factors}},
	}
	days := 0
	switch job {
	case JobCold:
		model.Memory = risk.Memory{Window: shape.Periods}
	case JobDay:
		days = 1 + 200
	case JobGreedy:
		days, model.Estimator.Name, model.Selector = 1+40, "hfa", &session.Choice{Name: "greedy"}
	default:
		return core.Study{}, fmt.Errorf("there is no job %q; choose from %v", job, Jobs)
	}
	panel, err := paperPanel(simulate.PaperSpec{Experiment: 3, Assets: shape.Assets, Periods: shape.Periods + days})
	study := core.Study{Panel: panel, Models: []core.Model{model}}
	if err == nil && days > 0 {
		study.Backtest = &backtest.Schedule{From: panel.Dates[shape.Periods], Warmup: new(0)}
	}
	return study, err
}

// measure returns the seconds of a cold fit, or of a day after the first, and notes the outcome.
func measure(ctx context.Context, o core.Orchestrator, study core.Study, result *FitResult) (float64, error) {
	if study.Backtest == nil {
		fitted, err := o.Fit(ctx, study, "", time.Time{})
		if err != nil {
			return 0, err
		}
		result.Loglik, result.Iterations = fitted.Loglik, float64(fitted.Iterations)
		return fitted.Seconds, nil
	}
	var first, last time.Time
	o.Progress = func(_ string, done, _ int) {
		if last = time.Now(); done == 1 {
			first = last
		}
	}
	comparison, err := o.Run(ctx, study)
	if err != nil {
		return 0, err
	}
	warm, iterations := comparison.Records[0].Periods[1:], 0
	for _, period := range warm {
		iterations += period.Iterations
	}
	result.Loglik, result.Iterations = comparison.Summaries[0].MeanLoglik, float64(iterations)/float64(len(warm))
	return last.Sub(first).Seconds() / float64(len(warm)), nil
}

// paperPanel draws one of the paper's data sets, with its exposures as they are.
func paperPanel(spec simulate.PaperSpec) (*data.Panel, error) {
	market, err := simulate.Paper(spec)
	if err != nil {
		return nil, err
	}
	panel, err := data.NewPanel(market.Dates, market.Assets, market.Returns)
	if err != nil {
		return nil, err
	}
	panel.Unscreened = true
	return panel, panel.AddExposures(data.Exposures{
		Name: "given", Assets: market.Assets, Columns: market.Factors, Values: market.Exposures[0].Values,
		Standardize: data.AsGiven,
	})
}
