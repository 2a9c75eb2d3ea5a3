package report

import (
	"iter"
	"strconv"
	"strings"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
)

const (
	summaryName = "summary.json"
	scoresName  = "scores.csv"
	pageName    = "report.html"
)

// ComparisonNames are the files that writing a comparison may replace.
var ComparisonNames = []string{summaryName, scoresName, pageName}

// ComparisonFiles returns summary.json, scores.csv and report.html.
func ComparisonFiles(c *core.Comparison) []File {
	return []File{
		jsonFile(summaryName, newSummaryJSON(c)),
		csvFile(scoresName, scoreColumns, scoreRows(c.Records)),
		pageFile(pageName, c),
	}
}

type summaryJSON struct {
	Models         map[string]scoresJSON  `json:"models"`
	Ranking        []string               `json:"ranking"`
	Failures       map[string]failureJSON `json:"failures"`
	PeriodsPerYear number                 `json:"periods_per_year"`
	Warnings       []string               `json:"warnings"`
}

type scoresJSON struct {
	Estimator        string         `json:"estimator"`
	Selector         string         `json:"selector,omitempty"`
	Days             int            `json:"days"`
	MeanLoglik       number         `json:"mean_loglik"`
	Stderr           number         `json:"stderr"`
	LoglikPerAsset   number         `json:"loglik_per_asset"`
	Difference       number         `json:"difference"`
	DifferenceStderr number         `json:"difference_stderr"`
	MinVarVol        number         `json:"minvar_vol"`
	MinVarBias       number         `json:"minvar_bias"`
	Seconds          number         `json:"seconds"`
	Fits             int            `json:"fits"`
	Unconverged      int            `json:"unconverged"`
	Selection        *selectionJSON `json:"selection,omitempty"`
	Warnings         []string       `json:"warnings"`
}

type selectionJSON struct {
	Shares  map[string]number `json:"shares"`
	Changes int               `json:"changes"`
	Refits  int               `json:"refits"`
}

type failureJSON struct {
	Error     string   `json:"error"`
	Estimator string   `json:"estimator"`
	Selector  string   `json:"selector,omitempty"`
	Days      int      `json:"days"`
	Warnings  []string `json:"warnings"`
}

func newSummaryJSON(c *core.Comparison) summaryJSON {
	summary := summaryJSON{
		Models: map[string]scoresJSON{}, Ranking: []string{}, Failures: map[string]failureJSON{},
		PeriodsPerYear: number(c.PeriodsPerYear), Warnings: list(c.Warnings),
	}
	warnings := map[string][]string{}
	for _, r := range c.Records {
		warnings[r.Name] = r.Warnings
		if r.Err != nil {
			summary.Failures[r.Name] = failureJSON{
				Error: r.Err.Error(), Estimator: r.Estimator, Selector: r.Selector,
				Days: len(r.Periods), Warnings: list(r.Warnings),
			}
		}
	}
	for _, s := range c.Summaries {
		summary.Ranking = append(summary.Ranking, s.Name)
		summary.Models[s.Name] = scoresJSON{
			Estimator: s.Estimator, Selector: s.Selector, Days: s.Days,
			MeanLoglik: number(s.MeanLoglik), Stderr: number(s.Stderr), LoglikPerAsset: number(s.LoglikPerAsset),
			Difference: number(s.Difference), DifferenceStderr: number(s.DifferenceStderr),
			MinVarVol: number(s.MinVarVol), MinVarBias: number(s.MinVarBias),
			Seconds: number(s.Seconds), Fits: s.Fits, Unconverged: s.Unconverged,
			Selection: newSelectionJSON(s.Selection), Warnings: list(warnings[s.Name]),
		}
	}
	return summary
}

func newSelectionJSON(s *backtest.Selection) *selectionJSON {
	if s == nil {
		return nil
	}
	shares := map[string]number{}
	for _, share := range s.Shares {
		shares[share.Candidate] = number(share.Fraction)
	}
	return &selectionJSON{Shares: shares, Changes: s.Changes, Refits: s.Refits}
}

var scoreColumns = []string{
	"date", "model", "loglik", "fit_loglik", "assets", "selected",
	"minvar_return", "minvar_forecast_vol", "refitted", "iterations", "converged",
}

func scoreRows(records []backtest.Record) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for _, record := range records {
			for _, p := range record.Periods {
				row := []string{
					data.FormatDate(p.Date), record.Name, exact(p.Loglik), exact(p.FitLoglik),
					strconv.Itoa(p.Assets), strings.Join(p.Selected, ";"),
					exact(p.MinVarReturn), exact(p.MinVarVolatility),
					strconv.FormatBool(p.Refitted), strconv.Itoa(p.Iterations), strconv.FormatBool(p.Converged),
				}
				if !yield(row) {
					return
				}
			}
		}
	}
}
