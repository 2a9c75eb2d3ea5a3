// Package adaptive is hyfa's best forecaster: a hybrid factor model that sets its own size and memory.
//
// Loadings change slowly and volatilities fast, so it fits them apart. Loadings come from a robust factor analysis of
// a long history, with their noise shrunk away. The factors' and the assets' variances are then forecast by rules
// that it learns from how that same history unfolded. docs/adaptive.md gives the method in full.
package adaptive

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

const (
	longHalfLife = 400 // of the loadings, unless the model sets one
	mostPeriods  = 1250
	leastPeriods = 3
)

// Estimator is the estimator "adaptive". It has no options.
type Estimator struct{}

// New returns the estimator.
func New() *Estimator { return &Estimator{} }

// Info names the estimator.
func (*Estimator) Info() risk.Info {
	return risk.Info{
		Name:      "adaptive",
		Help:      "A hybrid factor model that chooses its own factors and memory; the one to start with.",
		Exposures: true, Gaps: true, Loglik: true, OwnMemory: true,
	}
}

// Plan refuses a history too short to learn from.
func (*Estimator) Plan(shape risk.Shape) (risk.Plan, error) {
	return risk.Plan{}, checkPeriods(shape.Periods)
}

// fit is the work on one problem, for n periods, m assets and k statistical factors.
type fit struct {
	factor.Workspace
	history *risk.History // of those periods alone

	halfLife   float64
	weights    []float64 // n, summing to 1
	turbulence []float64 // n: each period's mean squared return, in units of its assets' variances

	assets   []int         // m: the History's columns
	variance []float64     // m: of the returns
	coverage []float64     // m: the weight of the periods in which each was observed
	returns  kernel.Matrix // n×m, with NaN for missing

	// The factor analysis, in units of a period whose turbulence is 1.
	loadings kernel.Matrix // k×m, strongest first
	specific []float64     // m
	strength []float64     // k: Σᵢ cᵢ²/Rᵢ

	scores    kernel.Matrix // k×n
	residuals kernel.Matrix // n×m, with 0 for missing
}

// Fit fits the model.
func (*Estimator) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	p.Engine = p.Kernel()
	f := &fit{Workspace: factor.NewWorkspace(p.Engine)}
	defer f.Close()
	f.halfLife = cmp.Or(p.Memory.HalfLife, longHalfLife)
	dates := p.History.Dates()
	periods := min(cmp.Or(p.Memory.Window, mostPeriods), risk.Memory{HalfLife: f.halfLife}.Reach(len(dates)))
	past, err := decodeState(p.Start)
	if err = cmp.Or(err, checkPeriods(periods)); err != nil {
		return risk.Fit{}, err
	}
	f.weights = decaying(periods, f.halfLife)
	rows := p.History.Returns().Slice(len(dates)-periods, len(dates))
	if f.history, err = latest(p.History, rows, trading(rows, p.History.Members())); err != nil {
		return risk.Fit{}, err
	}
	analysis, err := f.analyse(ctx, past.Analysis)
	if err != nil {
		return risk.Fit{}, err
	}

	names, exposures := p.Exposures()
	peers := f.newPeers(names, exposures)
	clock := newClock(f.history.Dates(), len(dates)-past.Periods)
	specific := f.forecastSpecific(clock, peers)
	loadings := f.denoised(peers)
	f.followVolatility(loadings, specific)
	loadings, covariance := f.withCrisisFactor(loadings, f.forecastFactors(clock))
	model := f.assemble(peers, loadings, covariance, specific)

	next := state{Periods: len(dates), Analysis: analysis.State}
	if next.Margin, err = past.Margin.renew(p, past.Periods, model, peers.level); err != nil {
		return risk.Fit{}, err
	}
	// On the model's own History, this would keep S or a copy of all the returns from fit to fit.
	loglik, err := factor.InSample(risk.Problem{History: f.history, Memory: p.Memory, Engine: p.Engine}, model)
	return risk.Fit{Model: model, State: next.encode(), Loglik: loglik, Iterations: analysis.Iterations}, err
}

// latest returns a History of h's latest periods, which shares the given rows as their returns.
func latest(h *risk.History, rows kernel.Matrix, universe []int) (*risk.History, error) {
	recent := &risk.History{}
	return recent, recent.Apply(risk.Update{
		Assets: h.Assets(), Dates: h.Dates()[len(h.Dates())-rows.Rows:], Universe: universe, Returns: rows,
	})
}

// trading returns those of the universe that have had a return lately, or all of it if none has. The others would
// seem to help in telling the latest periods' factors, and would dilute every mean across assets.
func trading(rows kernel.Matrix, universe []int) []int {
	const lately = 20 // periods
	var assets []int
	for _, asset := range universe {
		for t := rows.Rows - 1; t >= max(0, rows.Rows-lately); t-- {
			if !math.IsNaN(rows.At(t, asset)) {
				assets = append(assets, asset)
				break
			}
		}
	}
	if assets == nil {
		return universe
	}
	return assets
}

func checkPeriods(periods int) error {
	if periods < leastPeriods {
		return fmt.Errorf("adaptive needs %d periods to learn from, and has %d; start later", leastPeriods, periods)
	}
	return nil
}

// decaying returns exponential weights for n periods, oldest first, that sum to 1.
func decaying(n int, halfLife float64) []float64 {
	weights := make([]float64, n)
	recent := risk.Memory{HalfLife: halfLife}.Weights(n)
	floats.ScaleTo(weights[n-len(recent):], 1/floats.Sum(recent), recent)
	return weights
}

// eachRow calls do for rows of cols elements, on as many threads as they are worth.
func (f *fit) eachRow(rows, cols int, do func(row int)) {
	const scalarCost, rowsPerTask = 16, 16
	f.Parallel(scalarCost*rows*cols, (rows+rowsPerTask-1)/rowsPerTask, func(task int) {
		for row := task * rowsPerTask; row < min((task+1)*rowsPerTask, rows); row++ {
			do(row)
		}
	})
}

// clip is min and max without their care for NaN, which passes through.
func clip(v, limit float64) float64 {
	if v > limit {
		return limit
	} else if v < -limit {
		return -limit
	}
	return v
}
