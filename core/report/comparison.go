package report

import (
	"iter"
	"strings"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
)

const (
	summaryName  = "summary.json"
	scoresTable  = "scores"
	changesTable = "changes"
	pageName     = "report.html"
)

// ComparisonNames are the files that writing a comparison may replace.
var ComparisonNames = append(inEveryFormat(scoresTable, changesTable), summaryName, pageName)

// ComparisonFiles returns summary.json, the tables of scores and changes, and report.html.
func ComparisonFiles(c *core.Comparison, format Format) []File {
	return []File{
		jsonFile(summaryName, newSummaryJSON(c)),
		format.file(scoresTable, scoreColumns, scoreRows(c.Records)),
		changesFile(c.Changes, format),
		pageFile(pageName, c),
	}
}

type summaryJSON struct {
	Models         map[string]scoresJSON  `json:"models"`
	Ranking        []string               `json:"ranking"`
	Failures       map[string]failureJSON `json:"failures"`
	PeriodsPerYear number                 `json:"periods_per_year"`
	Warnings       []string               `json:"warnings"`
	auditJSON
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
		PeriodsPerYear: number(c.PeriodsPerYear), Warnings: list(c.Warnings), auditJSON: newAuditJSON(c.Audit, c.Changes),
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

var scoreColumns = []column{
	{"date", dateType}, {"model", textType}, {"loglik", floatType}, {"fit_loglik", floatType}, {"assets", intType},
	{"selected", textType}, {"minvar_return", floatType}, {"minvar_forecast_vol", floatType}, {"refitted", boolType},
	{"iterations", intType}, {"converged", boolType}, {"thin", intType},
}

func scoreRows(records []backtest.Record) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		for _, record := range records {
			for _, p := range record.Periods {
				row := []any{
					p.Date, record.Name, p.Loglik, p.FitLoglik, p.Assets, strings.Join(p.Selected, ";"),
					p.MinVarReturn, p.MinVarVolatility, p.Refitted, p.Iterations, p.Converged, p.Thin,
				}
				if !yield(row) {
					return
				}
			}
		}
	}
}
