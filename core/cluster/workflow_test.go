package cluster

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	rt "hyfa.dev/hyfa/internal/risktest"
)

// simulate runs a model's workflow on Temporal's simulated clock, through as many histories as it asks for.
func simulate(t *testing.T, j job, advance func(request) (outcome, error)) (histories int, err error) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	var oneAtATime sync.Mutex
	for histories = 1; ; histories++ {
		env := suite.NewTestWorkflowEnvironment()
		env.SetTestTimeout(time.Minute).SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute})
		env.RegisterWorkflowWithOptions(runModel, workflow.RegisterOptions{Name: workflowName})
		env.RegisterActivityWithOptions(func(_ context.Context, r request) (outcome, error) {
			oneAtATime.Lock()
			defer oneAtATime.Unlock()
			return advance(r)
		}, activity.RegisterOptions{Name: activityName})
		env.ExecuteWorkflow(workflowName, j)
		next, ok := errors.AsType[*workflow.ContinueAsNewError](env.GetWorkflowError())
		if !ok {
			return histories, env.GetWorkflowError()
		}
		j = job{}
		rt.Check(t, converter.GetDefaultDataConverter().FromPayloads(next.Input, &j))
	}
}

func TestEverySliceOfEveryPartComesBeforeTheModel(t *testing.T) {
	parts, slices := rt.Names("part", maxParts+1), map[string]int{}
	histories, err := simulate(t, job{Unit: "model", Parts: parts}, func(r request) (outcome, error) {
		if slices["model"] > 0 && r.Unit != "model" {
			t.Errorf("%s came after the model", r.Unit)
		}
		slices[r.Unit]++
		return outcome{Finished: slices[r.Unit] == 2}, nil
	})
	rt.Check(t, err)
	rt.Equal(t, "the histories", histories, 2)
	for _, unit := range append(parts, "model") {
		rt.Equal(t, "the slices of "+unit, slices[unit], 2)
	}
}

func TestRetriesAreBounded(t *testing.T) {
	for _, c := range []struct {
		err      error
		attempts int
		message  string
	}{
		{errors.New("disk full"), 8, "gave up after 8 attempts: disk full"},
		{final(modelFailed, errors.New("no solution")), 1, "no solution"},
	} {
		attempts := 0
		_, err := simulate(t, job{Unit: "model"}, func(request) (outcome, error) {
			attempts++
			return outcome{}, c.err
		})
		rt.Equal(t, "the attempts", attempts, c.attempts)
		rt.Equal(t, "the message", explainFailure(err).Error(), c.message)
	}
}

func TestRefusalsCostNoAttempts(t *testing.T) {
	refusals := 0
	_, err := simulate(t, job{Unit: "model"}, func(r request) (outcome, error) {
		if refusals++; refusals <= 3*maxAttempts {
			return outcome{RefusedBy: []string{"even", "odd"}[refusals%2]}, nil
		}
		rt.Equal(t, "the kinds that refused", r.RefusedBy, []string{"odd", "even"})
		return outcome{Finished: true}, nil
	})
	rt.Check(t, err)
}
