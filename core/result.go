package core

import (
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/saved"
)

// Results are the outcome of a study's jobs.
type Results struct {
	Records   []backtest.Record  // the backtest of every model, in the study's order; none without a backtest
	Summaries []backtest.Summary // of the models that finished it, best first
	Jobs      []JobResult        // of the other jobs, in the study's order

	PeriodsPerYear float64
	Warnings       []string      // about the data
	Changes        []data.Change // what was dropped or changed in the data
	Audit          Audit
}

// Fitted is one model, fitted on one date.
type Fitted struct {
	Name, Estimator, Selector string

	Date     time.Time // of the last row used
	Periods  int       // the number of rows up to Date
	Assets   []string  // the names of the model's assets, in its order
	Thin     []bool    // for each asset, whether its history is too short to speak for itself; may be nil
	Model    *risk.Model
	Selected []string // the candidates that the selector chose
	Labels   saved.Labels
	Study    saved.Origin // for whoever read the study from a file to fill in

	// Explained has a row for each of ExplainedDates, and is nil for a model with no factor form.
	Explained      *backtest.Explained
	ExplainedDates []time.Time

	Loglik         float64 // in sample, per period
	Iterations     int
	Converged      bool
	Seconds        float64 // wall time, with moments, RPC and the transfer of data, without launching processes
	PeriodsPerYear float64
	Warnings       []string      // about the data and the fit
	Changes        []data.Change // what was dropped or changed in the data
	Audit          Audit
}

// Outline is what a valid study would do.
type Outline struct {
	Assets, Periods int
	First, Last     time.Time // the dates of the returns
	Models          []string
	Jobs            []Job
	Scored          int // periods in the backtest; 0 without one
	From, To        time.Time
	Warnings        []string
}
