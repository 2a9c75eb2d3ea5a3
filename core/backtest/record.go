package backtest

import (
	"time"

	"hyfa.dev/hyfa/core/score"
)

// Period is how one model's forecast did in one period.
type Period struct {
	Date      time.Time
	Loglik    float64  // of the period's returns under the forecast
	FitLoglik float64  // in sample, of the model that was scored
	Assets    int      // how many were scored
	Thin      int      // how many of them had too short a history to speak for itself
	Factors   int      // in the model; 0 for a full covariance
	Selected  []string // the candidates that the selector chose; empty without a selector

	// The fully invested minimum-variance portfolio, with shorting allowed.
	MinVarReturn     float64
	MinVarVolatility float64 // as forecast, per period
	Turnover         float64 // half the sum of the changes in its weights since the period before; 0 in the first

	Tallies     score.Tallies
	Explanation score.Explanation

	Refitted   bool // whether the model is new in this period
	Iterations int  // of the fit that made the model
	Converged  bool
}

// Record is one model's walk through the backtest.
type Record struct {
	Name       string
	Estimator  string
	Selector   string    // empty if there is none
	Candidates []string  // that the selector chose among
	Periods    []Period  // the scored ones, in order; on failure, those that finished
	Longer     []Windows // for each horizon of more than one period
	Rounds     []Round   // of a Part, which has no periods
	Cached     bool      // an earlier run made it
	Fits       int       // spent in all, with the warm-up
	Seconds    float64   // wall time, with RPC and the transfer of data, without launching processes
	Warnings   []string  // from the estimator, each once
	Err        error     // why the walk stopped early; nil if it finished
}

// Windows are the scores at one horizon, each dated by its last period. They do not overlap.
type Windows struct {
	Horizon
	Scores []Period
}

// Summary condenses a Record. A figure that needs more periods than there are is NaN.
type Summary struct {
	Name, Estimator, Selector string

	Days           int
	MeanLoglik     float64
	Stderr         float64
	LoglikPerAsset float64

	// The mean of the period-by-period difference from the best model, and its Newey-West standard error.
	// Both are 0 for the best.
	Difference, DifferenceStderr float64
	PValue                       float64 // of that difference, allowing for the number of models; 1 for the best
	Margin                       float64 // the least difference that would tell it from the best
	AmongBest                    bool    // whether it is the best, or cannot be told from it

	MinVarVol  float64 // realised, annualised, as a fraction
	MinVarBias float64 // the standard deviation of return over forecast volatility; 1 is right
	Turnover   float64 // of that portfolio, one way, per period

	// The shares of the assets' variance that the model puts down to factors, and that it did explain.
	// Both are NaN for a full covariance.
	FactorShare, Explained float64

	Horizons []HorizonSummary // from one period up

	Seconds     float64
	Fits        int
	Unconverged int        // scored refits that stopped at the iteration limit
	Selection   *Selection // nil without a selector
}

// HorizonSummary condenses the scores at one horizon.
type HorizonSummary struct {
	Horizon
	Windows        int
	LoglikPerAsset float64
	Families       [score.Families]score.Summary
}

// Selection says what a selector did in the scored periods.
type Selection struct {
	Shares  []Share // of every candidate, in file order
	Changes int     // refits at which the choice differed from the one before
	Refits  int
}

// Share is the fraction of scored periods in which a candidate was chosen.
type Share struct {
	Candidate string
	Fraction  float64
}
