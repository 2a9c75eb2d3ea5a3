package conformance

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

const walkSteps = 12

// walk stands in for the host and an estimator. Its log-likelihoods are made up, from the seed and the set alone.
type walk struct {
	seed       uint64
	candidates []risk.Candidate
	budget     *int
	level      float64 // added to every log-likelihood
}

// newWalk offers four styles and an industries block, with no budget.
func (t *trial) newWalk() walk {
	candidates := offered()
	for _, name := range []string{"momentum", "quality"} {
		candidates = append(candidates, risk.Candidate{Name: name, Columns: []string{name}})
	}
	return walk{seed: t.Seed, candidates: candidates, level: 100}
}

// usualWalk returns a walk that the selector takes, which has a budget if it needs one.
func (t *trial) usualWalk() (walk, error) {
	w := t.newWalk()
	err := t.plan(w.shape())
	if refused(err) {
		w.budget = new(w.shape().Columns())
		err = t.plan(w.shape())
	}
	return w, during(err, "%v", w)
}

func (w walk) String() string {
	if w.budget == nil {
		return fmt.Sprintf("with %d to choose from and no budget", len(w.candidates))
	}
	return fmt.Sprintf("with %d to choose from and a budget of %d", len(w.candidates), *w.budget)
}

func (w walk) shape() risk.Shape {
	return risk.Shape{
		Assets: usualAssets, Periods: usualPeriods, Candidates: w.candidates, Selected: true, Budget: w.budget,
	}
}

// loglik gives each candidate a worth that lasts, and each set some luck of the period's own.
func (w walk) loglik(set risk.Set, period int) float64 {
	sum := w.level + rand.New(rand.NewPCG(w.seed+uint64(period), set.Key())).NormFloat64()
	for _, candidate := range set.Candidates {
		sum += 0.5 + rand.New(rand.NewPCG(w.seed, risk.NewSet(candidate).Key()+1)).NormFloat64()
	}
	return sum
}

// step returns the step of the given number, which shares no memory with the walk or with the last selection.
func (w walk) step(number int, last risk.Selection) risk.Step {
	step := risk.Step{State: slices.Clone(last.State), Seed: w.seed}
	for _, c := range w.candidates {
		step.Candidates = append(step.Candidates, risk.Candidate{Name: c.Name, Columns: slices.Clone(c.Columns)})
	}
	if w.budget != nil {
		step.Budget = new(*w.budget)
	}
	const mostPeriods = 3 // between steps
	logliks := func(sets []risk.Set, period int) []float64 {
		values := make([]float64, len(sets))
		for i, set := range sets {
			values[i] = w.loglik(set, mostPeriods*number+period)
		}
		return values
	}
	for period := range min(number, 1+number%mostPeriods) {
		step.Scores = append(step.Scores, logliks(last.Proposals, period))
	}
	step.InSample = func(_ context.Context, sets []risk.Set) ([]float64, error) {
		return logliks(sets, mostPeriods*walkSteps), during(w.checkSets(sets), "asking for in-sample fits")
	}
	return step
}

func (w walk) checkSets(sets []risk.Set) error {
	return risk.Step{Candidates: w.candidates, Budget: w.budget}.CheckSets(sets)
}

// take has the selector take a step, and checks its answer as the host does.
func (w walk) take(ctx context.Context, selector session.Selector, step risk.Step) (risk.Selection, error) {
	selection, err := selector.Select(ctx, step)
	switch {
	case err != nil:
		return selection, err
	case len(selection.Proposals) == 0:
		return selection, errors.New("it proposed nothing; the empty set is a proposal")
	case selection.Choice < 0 || selection.Choice >= len(selection.Proposals):
		return selection, fmt.Errorf("it chose proposal %d of %d, which count from 0",
			selection.Choice, len(selection.Proposals))
	}
	return selection, w.checkSets(selection.Proposals)
}

func (t *trial) withSelector(use func(session.Selector) error) error {
	selector, err := t.Provider.OpenSelector(t.ctx, t.Choice)
	if err != nil {
		return err
	}
	defer selector.Close()
	return use(selector)
}

// walkThrough returns the selection of every step, in a new session.
func (t *trial) walkThrough(w walk) (selections []risk.Selection, err error) {
	err = t.withSelector(func(selector session.Selector) error {
		var last risk.Selection
		for number := range walkSteps {
			if last, err = w.take(t.ctx, selector, w.step(number, last)); err != nil {
				return during(err, "at step %d", number+1)
			}
			selections = append(selections, last)
		}
		return nil
	})
	return selections, err
}
