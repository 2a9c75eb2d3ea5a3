package session_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/selectors/greedy"
)

// tracer's state lists the sets that it has come through, and its variances tell its set. Large sets go wrong.
type tracer struct{}

func (tracer) Info() risk.Info { return risk.Info{Name: "tracer"} }

func (tracer) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	switch len(p.Set.Candidates) {
	case 2:
		return risk.Fit{}, fmt.Errorf("cannot fit %v", p.Set.Candidates)
	case 3:
		panic("lost")
	case 4:
		return risk.Fit{}, nil
	}
	return risk.Fit{
		Model: &risk.Model{Specific: slices.Repeat([]float64{float64(1 + p.Set.Candidates[0])}, 3)},
		State: fmt.Append(slices.Clone(p.Start), p.Set.Candidates),
	}, nil
}

var market = rt.Draw(1, 20, 3, 0, 1)

func openTracer(t *testing.T) func(session.Batch) (session.Answers, error) {
	library, err := session.NewLibrary(tracer{})
	rt.Check(t, err)
	estimator, err := library.OpenEstimator(t.Context(), session.Choice{Name: "tracer"})
	rt.Check(t, err)
	fit := func(b session.Batch) (session.Answers, error) { return estimator.Fit(t.Context(), b) }
	_, err = fit(session.Batch{Updates: []risk.Update{market.Update()}})
	rt.Check(t, err)
	return fit
}

func TestHandlesCarryStatesAndModels(t *testing.T) {
	fit := openTracer(t)
	first, err := fit(session.Batch{Threads: 2, Requests: []session.Request{
		{Set: risk.NewSet(0), To: 1}, {Set: risk.NewSet(1), To: 2, Start: risk.State("saved"), Export: true},
	}})
	rt.Check(t, err)
	rt.Equal(t, "a state that was not exported", first.Fits[0].State, nil)
	rt.Equal(t, "a model that was not fetched", first.Fits[0].Model, nil)
	rt.Equal(t, "the exported state", string(first.Fits[1].State), "saved[1]")

	second, err := fit(session.Batch{
		Requests: []session.Request{{Set: risk.NewSet(2), From: 2, To: 3, Export: true}}, Fetch: []session.Handle{3, 1},
	})
	rt.Check(t, err)
	rt.Equal(t, "the state by handle", string(second.Fits[0].State), "saved[1][2]")
	rt.Equal(t, "the models", []float64{second.Models[0].Specific[0], second.Models[1].Specific[0]}, []float64{3, 1})

	fromFirst := []session.Request{{Set: risk.NewSet(0), From: 1, To: 4, Export: true}}
	third, err := fit(session.Batch{Requests: fromFirst})
	rt.Check(t, err)
	rt.Equal(t, "the state of a fetched fit", string(third.Fits[0].State), "[0][0]")
	_, err = fit(session.Batch{Fetch: []session.Handle{1}})
	rt.Fails(t, err, "no model has the handle 1")
	_, err = fit(session.Batch{Release: []session.Handle{1}, Requests: fromFirst})
	rt.Fails(t, err, "no fit has the handle 1")
}

func TestEarliestFailureIsReportedOnAnyThreads(t *testing.T) {
	for want, size := range map[string]int{"cannot fit [0 1]": 2, "panic: lost": 3, "returned no model": 4} {
		for threads := range 4 {
			_, err := openTracer(t)(session.Batch{Threads: threads, Requests: []session.Request{
				{Set: risk.NewSet(0), To: 1}, {Set: risk.FullSet(size), To: 2}, {Set: risk.NewSet(5, 6), To: 3},
			}})
			rt.Fails(t, err, want)
		}
	}
}

func TestLibraryChecksNamesAndKinds(t *testing.T) {
	_, err := session.NewLibrary(tracer{}, tracer{})
	rt.Fails(t, err, "a name of its own")
	library, err := session.NewLibrary(tracer{}, greedy.New())
	rt.Check(t, err)
	_, err = library.OpenEstimator(t.Context(), session.Choice{Name: "greedy"})
	rt.Fails(t, err, "another kind")
	_, err = library.OpenSelector(t.Context(), session.Choice{Name: "gredy"})
	rt.Fails(t, err, `did you mean "greedy"`)
	_, err = library.Plan(t.Context(), session.Choice{Name: "greedy", Options: risk.Options{"decay": 2}}, risk.Shape{})
	rt.Fails(t, err, "decay: must be at most 1")
}

// wholesale marks each fit with the size of the batch that it came in.
type wholesale struct{ tracer }

func (w wholesale) FitBatch(ctx context.Context, problems []risk.Problem) (fits []risk.Fit, err error) {
	for _, p := range problems {
		fit, _ := w.Fit(ctx, p)
		fit.Iterations = len(problems)
		fits = append(fits, fit)
	}
	return fits, nil
}

func TestABatchEstimatorGetsTheWholeRound(t *testing.T) {
	library, err := session.NewLibrary(wholesale{})
	rt.Check(t, err)
	estimator, err := library.OpenEstimator(t.Context(), session.Choice{Name: "tracer"})
	rt.Check(t, err)
	requests := []session.Request{{Set: risk.NewSet(0), To: 1}, {Set: risk.NewSet(4), To: 2}}
	answers, err := estimator.Fit(t.Context(), session.Batch{Requests: requests, Fetch: []session.Handle{2}})
	rt.Check(t, err)
	rt.Equal(t, "the batch's size", answers.Fits[0].Iterations, 2)
	rt.Equal(t, "the second set's variance", answers.Models[0].Specific[0], 5)

	requests[1].Set = risk.FullSet(4)
	_, err = estimator.Fit(t.Context(), session.Batch{Requests: requests})
	rt.Fails(t, err, "returned no model")
}
