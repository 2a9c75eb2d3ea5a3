// Package report shows results: as tables for a terminal, and as files that package output writes.
package report

import (
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report/output"
)

const (
	summaryName  = "summary.json"
	scoresTable  = "scores"
	changesTable = "changes"
	pageName     = "report.html"
)

// ResultNames returns the files that writing the results of a study with the given jobs may replace or remove.
func ResultNames(jobs ...core.Job) []string {
	names := append(output.InEveryFormat(scoresTable, sweepsTable, changesTable), summaryName, pageName)
	for _, job := range jobs {
		names = append(names, jobNames(job.Block())...)
	}
	return names
}

// ResultFiles returns summary.json, the tables of scores, sweeps and changes, report.html, and each job's tables.
func ResultFiles(c *core.Results, format output.Format) []output.File {
	sweeps := c.Sweeps()
	files := []output.File{jsonFile(summaryName, newSummaryJSON(c, sweeps))}
	if len(c.Records) > 0 {
		files = append(files, scoresFile(c.Records, format))
	}
	if len(sweeps) > 0 {
		files = append(files, sweepsFile(sweeps, format))
	}
	files = append(files, changesFile(c.Changes, format), pageFile(pageName, c, sweeps))
	files[0].Supersedes = ResultNames()
	for _, job := range finishedJobs(c) {
		files = append(files, job.files(format)...)
		files[0].Supersedes = append(files[0].Supersedes, jobNames(job.Kind, job.Name)...)
	}
	return files
}

type summaryJSON struct {
	Models   map[string]scoresJSON  `json:"models"`
	Ranking  []string               `json:"ranking"`
	Failures map[string]failureJSON `json:"failures"`
	Sweeps   map[string]sweepJSON   `json:"sweeps,omitempty"`
	jobsJSON
	PeriodsPerYear number   `json:"periods_per_year"`
	Warnings       []string `json:"warnings"`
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
	PValue           number         `json:"p_value"`
	AmongBest        bool           `json:"among_best"`
	MinVarVol        number         `json:"minvar_vol"`
	MinVarBias       number         `json:"minvar_bias"`
	Turnover         number         `json:"minvar_turnover"`
	FactorShare      number         `json:"factor_share"`
	Explained        number         `json:"explained"`
	Seconds          number         `json:"seconds"`
	Fits             int            `json:"fits"`
	Unconverged      int            `json:"unconverged"`
	Selection        *selectionJSON `json:"selection,omitempty"`
	Warnings         []string       `json:"warnings"`

	Portfolios portfoliosJSON         `json:"portfolios"`
	Horizons   map[string]horizonJSON `json:"horizons"`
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

func newSummaryJSON(c *core.Results, sweeps []core.Sweep) summaryJSON {
	summary := summaryJSON{
		Models: map[string]scoresJSON{}, Ranking: []string{}, Failures: map[string]failureJSON{},
		PeriodsPerYear: number(c.PeriodsPerYear), Warnings: list(c.Warnings), auditJSON: newAuditJSON(c.Audit, c.Changes),
		jobsJSON: newJobsJSON(c), Sweeps: newSweepsJSON(sweeps),
	}
	for _, job := range finishedJobs(c) {
		summary.Settings[job.Kind+"."+job.Name] = job.settings()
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
		horizons, portfolios := newHorizonsJSON(s.Horizons)
		summary.Models[s.Name] = scoresJSON{
			Estimator: s.Estimator, Selector: s.Selector, Days: s.Days,
			MeanLoglik: number(s.MeanLoglik), Stderr: number(s.Stderr), LoglikPerAsset: number(s.LoglikPerAsset),
			Difference: number(s.Difference), DifferenceStderr: number(s.DifferenceStderr),
			PValue: number(s.PValue), AmongBest: s.AmongBest,
			MinVarVol: number(s.MinVarVol), MinVarBias: number(s.MinVarBias), Turnover: number(s.Turnover),
			FactorShare: number(s.FactorShare), Explained: number(s.Explained), Portfolios: portfolios, Horizons: horizons,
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
