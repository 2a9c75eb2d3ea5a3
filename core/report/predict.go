package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/predict"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/internal/grid"
)

const (
	forecastsTable = "forecasts"
	latestTable    = "latest"
)

var predictKind = jobKind{
	tables: []string{forecastsTable, latestTable, scoresTable, quantilesTable},
	report: func(job core.JobResult, rivals []core.JobResult) jobReport {
		r, results := predictReport{predicted: newPredicted(job)}, []*predict.Result{}
		for _, rival := range rivals {
			r.field = append(r.field, newPredicted(rival))
		}
		slices.SortStableFunc(r.field, func(a, b predicted) int { return cmp.Compare(b.All.RankIC.Mean, a.All.RankIC.Mean) })
		for _, p := range r.field {
			results = append(results, p.Result)
		}
		r.contests = sync.OnceValue(func() []predict.Contest { return predict.Compare(results) })
		r.leads = job.Name == rivals[0].Name
		return r
	},
}

// predicted is one prediction that finished.
type predicted struct {
	*core.Predicted
	sorted factorReport // of its portfolios
}

func newPredicted(job core.JobResult) predicted {
	p := job.Outcome.(*core.Predicted)
	return predicted{p, factorReport{&core.FactorsTested{
		Job: core.FactorTest{Name: job.Name}, Result: p.Portfolios,
	}}}
}

func (p predicted) longShort() factortest.Portfolio {
	return p.Portfolios.Factors[0].Sorts[0].LongShort
}

func (p predicted) predictors() (names []string) {
	for _, c := range p.Job.Predictors {
		names = append(names, c.Name)
	}
	return names
}

func (p predicted) named(features []int) (names []string) {
	for _, f := range features {
		names = append(names, p.Features[f])
	}
	return names
}

// predictReport shows a prediction. The study's first also shows them all side by side.
type predictReport struct {
	predicted
	field    []predicted              // all the study's, best first
	contests func() []predict.Contest // most uses of a report need none
	leads    bool
}

// lead returns how far one of the field is ahead of another.
func (r predictReport) lead(a, b int) predict.Contest {
	all := r.contests()
	c := all[slices.IndexFunc(all, func(c predict.Contest) bool {
		return c.A == min(a, b) && c.B == max(a, b)
	})]
	if a > b {
		c.RankIC.Mean, c.LongShort.Mean = -c.RankIC.Mean, -c.LongShort.Mean
	}
	return c
}

func (r predictReport) addSummary(to *jobsJSON) {
	summary, against, importance := r.seriesJSON(0, r.All), object{}, object{}
	own := slices.IndexFunc(r.field, func(p predicted) bool { return p.Predicted == r.Predicted })
	for i, rival := range r.field {
		if i != own {
			c := r.lead(own, i)
			against[rival.Job.Name] = withEstimates(object{},
				map[string]factortest.Estimate{"rank_ic": c.RankIC, "long_short": c.LongShort})
		}
	}
	for f, loss := range r.Importance {
		importance[r.Features[f]] = withEstimates(object{},
			map[string]factortest.Estimate{"rank_ic": loss.RankIC, "long_short": loss.LongShort})
	}
	summary["predictors"], summary["chosen"] = r.predictors(), r.lastChosen()
	summary["against"], summary["importance"] = against, importance
	summary["scale"] = number(r.All.Forecasts[len(r.All.Forecasts)-1].Scale)
	if r.Top != nil {
		top := r.seriesJSON(1, *r.Top)
		top["features"], summary["top"] = list(r.named(r.Top.Forecasts[len(r.Top.Forecasts)-1].Features)), top
	}
	to.Predictions[r.Job.Name] = summary
}

func (p predicted) seriesJSON(factor int, s predict.Series) object {
	o := object{
		"periods": s.RankIC.Periods, "rank_ic_deviation": number(s.RankIC.Deviation),
		"rank_ic_positive": number(s.RankIC.Positive), "seconds": number(s.Seconds()),
	}
	for _, sort := range p.Portfolios.Factors[factor].Sorts {
		o[string(sort.Weighting)] = p.sorted.sortJSON(sort)
	}
	return withEstimates(o, map[string]factortest.Estimate{"rank_ic": s.RankIC})
}

// chosen returns the hyper-parameters of a forecast's training. Those of several predictors start with their names,
// and a name that repeats has its place added.
func (p predicted) chosen(f predict.Forecast) object {
	chosen, names := object{}, p.predictors()
	for i, each := range f.Chosen {
		prefix := names[i] + "."
		if len(names) == 1 {
			prefix = ""
		} else if slices.Contains(names[:i], names[i]) {
			prefix = fmt.Sprintf("%s_%d.", names[i], i+1)
		}
		for name, value := range each {
			chosen[prefix+name] = number(value)
		}
	}
	return chosen
}

func (p predicted) lastChosen() object {
	last := len(p.All.Forecasts) - 1
	return p.chosen(p.All.Forecasts[last-last%p.RefitEvery])
}

func (r predictReport) settings() object {
	settings := withoutUnset(object{
		"window": r.Window, "refit_every": r.RefitEvery, "importance": string(r.Settings.Importance), "top": r.Settings.Top,
		"market_value": r.Job.MarketValue, "rebalance_every": pace(r.Job.Rebalance), "quantiles": r.Quantiles,
	})
	dates := r.Portfolios.Dates
	settings["from"], settings["to"] = data.FormatDate(dates[0]), data.FormatDate(dates[len(dates)-1])
	settings["predictors"], settings["exposures"] = predictorSettings(r.Job.Predictors), r.Features
	settings["cost"], settings["seed"] = r.Cost, r.Seed
	return settings
}

func (r predictReport) files(format output.Format) []output.File {
	return []output.File{
		r.forecastsFile(format), r.latestFile(format), r.scoresFile(format), r.sorted.quantilesFile(format),
	}
}

func (p predicted) forecastsFile(format output.Format) output.File {
	columns := []output.Column{output.Date("date"), output.Text("asset"), output.Float("forecast")}
	return format.Table(p.Job.Name+"_"+forecastsTable, columns, func(yield func([]any) bool) {
		for _, f := range p.All.Forecasts {
			for i := 0; i < len(f.Assets) && !f.First.IsZero(); i++ {
				if !yield([]any{f.First, p.Assets[f.Assets[i]], f.Returns[i]}) {
					return
				}
			}
		}
	})
}

func (p predicted) latestFile(format output.Format) output.File {
	columns := []output.Column{output.Text("asset"), output.Float("forecast")}
	return format.Table(p.Job.Name+"_"+latestTable, columns, func(yield func([]any) bool) {
		f := p.All.Forecasts[len(p.All.Forecasts)-1]
		for i, asset := range f.Assets {
			if !yield([]any{p.Assets[asset], f.Returns[i]}) {
				return
			}
		}
	})
}

func (p predicted) scoresFile(format output.Format) output.File {
	columns := []output.Column{
		output.Date("date"), output.Int("assets"), output.Float("rank_ic"), output.Float("long_short"), output.Text("chosen"),
		output.Float("scale"),
	}
	if p.Top != nil {
		columns = append(columns,
			output.Float("top_rank_ic"), output.Float("top_long_short"), output.Text("top_features"))
	}
	return format.Table(p.Job.Name+"_"+scoresTable, columns, func(yield func([]any) bool) {
		for k, f := range p.All.Forecasts {
			chosen := strings.ReplaceAll(pairs(p.chosen(f)), "\u00a0", "")
			row := []any{f.First, len(f.Assets), f.RankIC, f.LongShort, chosen, f.Scale}
			if p.Top != nil {
				top := p.Top.Forecasts[k]
				row = append(row, top.RankIC, top.LongShort, strings.Join(p.named(top.Features), ";"))
			}
			if f.First.IsZero() || !yield(row) {
				return
			}
		}
	})
}

// standings has a row for each of the field, for the terminal and the page alike.
func (r predictReport) standings() (header []string, rows [][]string) {
	for i, p := range r.field {
		against, both := "best", p.longShort()
		if i > 0 {
			c := r.lead(i, 0).RankIC
			if against = fixed(c.Mean, 4) + " ± " + fixed(c.Stderr, 4); c.Periods == 0 {
				against = "other spans"
			} else if !(c.Holm < backtest.Significance) {
				against += "*"
			}
		}
		annual := both.Performance()
		rows = append(rows, []string{
			p.Job.Name, fixed(p.All.RankIC.Mean, 4), fixed(p.All.RankIC.T(), 2), against,
			percent(p.sorted.annual(both.MeanNet), 1), fixed(both.MeanNet.T(), 2), fixed(annual.Sharpe, 2),
			fixed(annual.Turnover, 1), duration(p.All.Seconds()),
		})
	}
	return []string{"Prediction", "Rank IC", "t", "Against best", "Long-short", "t", "Sharpe", "Turnover", "Time"}, rows
}

func (r predictReport) standingsNote() string {
	note := "Long-short is the highest quantile less the lowest: annual, equally weighted and after costs."
	if len(r.field) > 1 {
		note += "\nA * marks a rank IC that cannot be told from the best, allowing for " +
			count(len(r.contests()), "pair") + "."
	}
	return note
}

func (r predictReport) paragraphs() []string {
	if !r.leads {
		return nil
	}
	header, rows := r.standings()
	return []string{grid.Grid{Title: "Forecasts of returns", Header: header, Rows: rows}.Figures(), r.standingsNote()}
}

// perYear is the number of forecasts in a year.
func (p predicted) perYear() float64 {
	return p.Portfolios.PeriodsPerYear * float64(p.All.RankIC.Periods) / math.Max(1, float64(len(p.Portfolios.Dates)))
}
