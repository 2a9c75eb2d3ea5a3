package stepwise_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/selectors/stepwise"
)

// world makes up log-likelihoods, to which each candidate adds its own gain.
type world struct {
	inSample, forecast, noise []float64
	step                      risk.Step
	random                    *rand.Rand
}

func newWorld(inSample, forecast, noise []float64, columns ...int) *world {
	return &world{inSample, forecast, noise, risk.Step{Candidates: rt.Candidates(columns...)}, rand.New(rand.NewPCG(1, 1))}
}

func totals(sets []risk.Set, gains []float64) []float64 {
	sums := make([]float64, len(sets))
	for i, set := range sets {
		for _, candidate := range set.Candidates {
			sums[i] += gains[candidate]
		}
	}
	return sums
}

// walk takes some steps, and returns the last choice.
func (w *world) walk(t *testing.T, steps int) (chosen []int) {
	t.Helper()
	w.step.InSample = func(_ context.Context, sets []risk.Set) ([]float64, error) { return totals(sets, w.inSample), nil }
	for range steps {
		selection, err := stepwise.New().Select(t.Context(), w.step)
		rt.Check(t, err)
		gains := make([]float64, len(w.forecast))
		for i := range gains {
			gains[i] = w.forecast[i] + w.noise[i]*w.random.NormFloat64()
		}
		w.step.State, w.step.Scores = selection.State, [][]float64{totals(selection.Proposals, gains)}
		chosen = selection.Proposals[selection.Choice].Candidates
	}
	return chosen
}

func TestWaitsForEvidenceAndFollowsIt(t *testing.T) {
	w := newWorld([]float64{1, 1, 1}, []float64{2, -2, 2}, []float64{1, 1, 1}, 1, 1, 2)
	rt.Equal(t, "the choice on a few scores", w.walk(t, 10), nil)
	rt.Equal(t, "the choice on more", w.walk(t, 30), []int{0, 2})
	w.forecast[0] = -2
	rt.Equal(t, "the choice just after a change", w.walk(t, 5), []int{0, 2})
	rt.Equal(t, "the choice long after", w.walk(t, 100), []int{2})
}

func TestChoosesNothingThatOnlyFitsInSample(t *testing.T) {
	w := newWorld([]float64{3, 2, 4}, []float64{-1, -1, -1}, []float64{3, 3, 3}, 1, 1, 1)
	rt.Equal(t, "the choice", w.walk(t, 300), nil)
}

func TestANoisyCandidateBorrowsTheOthersSurprise(t *testing.T) {
	// All forecast 6 better than they fit. The last two are too noisy to tell apart by their own scores.
	w := newWorld([]float64{-3, -3, -3, -3, -20}, []float64{3, 3, 3, 3, -14}, []float64{2, 2, 2, 200, 200}, 1, 1, 1, 1, 1)
	rt.Equal(t, "the choice", w.walk(t, 100), []int{0, 1, 2, 3})
}

func TestASetThatOutgrowsTheBudgetLosesItsLargest(t *testing.T) {
	w := newWorld([]float64{1, 1}, []float64{5, 5}, []float64{1, 1}, 1, 2)
	w.step.Budget = new(3)
	rt.Equal(t, "the choice", w.walk(t, 20), []int{0, 1})
	w.step.Candidates = rt.Candidates(1, 3)
	rt.Equal(t, "the choice after a new industry", w.walk(t, 1), []int{0})
}

func TestADamagedMemoryIsRefused(t *testing.T) {
	_, err := stepwise.New().Select(t.Context(), risk.Step{Candidates: rt.Candidates(1), State: risk.State("junk")})
	rt.Fails(t, err, "damaged")
}
