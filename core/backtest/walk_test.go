package backtest_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/estimators/ols"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const assets = 8

var market = rt.Draw(1, 40, assets, 2, 1)

// spy is ols, with a log of the rows, the set and the start of each fit.
type spy struct {
	ols.Estimator
	log []string
}

func (s *spy) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	fit, err := s.Estimator.Fit(ctx, p)
	fit.State = fmt.Append(nil, len(p.History.Dates()), p.Set.Candidates)
	s.log = append(s.log, fmt.Sprintf("%s<%s", fit.State, p.Start))
	return fit, err
}

type selectorFunc func(risk.Step) (risk.Selection, error)

func (f selectorFunc) Select(_ context.Context, step risk.Step) (risk.Selection, error) {
	return f(step)
}
func (selectorFunc) Close() error { return nil }

func setUp(t *testing.T, calendar backtest.Calendar) (backtest.Setup, *spy) {
	estimator := &spy{}
	library, err := session.NewLibrary(estimator)
	rt.Check(t, err)
	s := backtest.Setup{Panel: market.Panel(t), Calendar: calendar, Threads: func() int { return 1 }}
	s.Tape = screen.Run(s.Panel, len(s.Panel.Dates))
	s.Estimator, err = library.OpenEstimator(t.Context(), session.Choice{Name: "ols"})
	rt.Check(t, err)
	s.View, err = s.Panel.Columns(nil)
	rt.Check(t, err)
	return s, estimator
}

func covarianceAfter(t *testing.T, rows int, set ...int) *mat.SymDense {
	p := market.Head(rows).Problem(t)
	p.Set = risk.NewSet(set...)
	fit, err := ols.New().Fit(t.Context(), p)
	rt.Check(t, err)
	return fit.Model.Dense()
}

func TestAFailedWalkEndsItsProgress(t *testing.T) {
	s, _ := setUp(t, backtest.Calendar{First: 30, End: 37, RefitEvery: 1})
	s.Selector = selectorFunc(func(step risk.Step) (risk.Selection, error) {
		return risk.Selection{Proposals: []risk.Set{{}}, Choice: len(step.Scores)}, nil
	})
	var told []int
	s.Progress = func(done, _ int) { told = append(told, done) }
	rt.Fails(t, backtest.Walk(t.Context(), s).Err, "chose proposal 1 of 1")
	rt.Equal(t, "the progress", told, []int{0, 1, 7})
}

type namesakes struct{ ols.Estimator }

func (n *namesakes) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	fit, err := n.Estimator.Fit(ctx, p)
	fit.Model.Factors = []string{"value", "value"}
	return fit, err
}

func TestAnExportedModelHasDistinctFactors(t *testing.T) {
	s, _ := setUp(t, backtest.Calendar{First: 30, End: 30, RefitEvery: 1})
	library, err := session.NewLibrary(&namesakes{})
	rt.Check(t, err)
	s.Estimator, err = library.OpenEstimator(t.Context(), session.Choice{Name: "ols"})
	rt.Check(t, err)
	_, err = backtest.Latest(t.Context(), s)
	rt.Fails(t, err, `two factors named "value"`)
}

func TestFrozenModelsAreScoredEachPeriod(t *testing.T) {
	s, spy := setUp(t, backtest.Calendar{First: 30, End: 37, Warmup: 10, RefitEvery: 3})
	record := backtest.Walk(t.Context(), s)
	rt.Check(t, record.Err)
	rt.Equal(t, "the fits", spy.log, []string{"30 [0 1]<", "33 [0 1]<30 [0 1]", "36 [0 1]<33 [0 1]"})
	rt.Equal(t, "the periods", len(record.Periods), 7)
	ones := mat.NewVecDense(assets, slices.Repeat([]float64{1}, assets))
	for i, got := range record.Periods {
		known, y := 30+i-i%3, market.Returns.RowView(30+i)
		omega := covarianceAfter(t, known, 0, 1)
		rt.Equal(t, "the date", got.Date, s.Panel.Dates[30+i])
		rt.Equal(t, "refitted", got.Refitted, i%3 == 0)
		rt.Near(t, "ℓ", got.Loglik, rt.Score(omega, y), 1e-9)
		rt.Near(t, "ℓ in sample", got.FitLoglik, rt.Loglik(omega, rt.Moments(market.Head(known).Returns, s.Memory)), 1e-9)
		precision := mat.Inner(ones, rt.Inverse(omega), ones)
		rt.Near(t, "the portfolio's return", got.MinVarReturn, mat.Inner(ones, rt.Inverse(omega), y)/precision, 1e-12)
		rt.Near(t, "its volatility", got.MinVarVolatility, 1/math.Sqrt(precision), 1e-12)
	}
}

func TestSelectorWarmsUpAndReadsItsScores(t *testing.T) {
	s, spy := setUp(t, backtest.Calendar{First: 30, End: 32, Warmup: 3, RefitEvery: 2})
	var steps []risk.Step
	s.Selector = selectorFunc(func(step risk.Step) (risk.Selection, error) {
		steps = append(steps, step)
		proposals := []risk.Set{risk.NewSet(0), risk.NewSet(1)}
		if len(steps) == 3 {
			proposals[1] = risk.NewSet(0, 1)
		}
		_, err := step.InSample(t.Context(), proposals[:1])
		return risk.Selection{Proposals: proposals, Choice: 1, State: append(step.State, 'x')}, err
	})
	record := backtest.Walk(t.Context(), s)
	rt.Check(t, record.Err)

	// No set is fitted twice on one date, and a new set starts from the last choice.
	rt.Equal(t, "the fits", spy.log,
		[]string{"27 [0]<", "27 [1]<", "28 [0]<27 [0]", "28 [1]<27 [1]", "30 [0]<28 [0]", "30 [0 1]<28 [1]"})
	rt.Equal(t, "fits and periods", []int{record.Fits, len(record.Periods)}, []int{6, 2})
	rt.Equal(t, "the choice", record.Periods[0].Selected, []string{"f0", "f1"})
	rt.Equal(t, "the last step's state", string(steps[2].State), "xx")
	rt.Equal(t, "periods scored", []int{len(steps[0].Scores), len(steps[1].Scores), len(steps[2].Scores)}, []int{0, 1, 2})
	for i, scores := range steps[2].Scores {
		for set, got := range scores {
			rt.Near(t, "a score", got, rt.Score(covarianceAfter(t, 28, set), market.Returns.RowView(28+i)), 1e-9)
		}
	}
}

func TestBadSelectionsAreRefused(t *testing.T) {
	for want, proposals := range map[string][]risk.Set{
		"chose proposal 0 of 0":     nil,
		"[2], but a set is":         {risk.NewSet(2)},
		"[1 0], but a set is":       {{Candidates: []int{1, 0}}},
		"over the budget of 1":      {risk.NewSet(0, 1)},
		"negative number of statis": {{Statistical: new(-1)}},
	} {
		s, _ := setUp(t, backtest.Calendar{First: 30, End: 32, RefitEvery: 1})
		s.Budget = new(1)
		s.Selector = selectorFunc(func(risk.Step) (risk.Selection, error) {
			return risk.Selection{Proposals: proposals}, nil
		})
		rt.Fails(t, backtest.Walk(t.Context(), s).Err, want, "up to 2020-01-30")
	}
}
