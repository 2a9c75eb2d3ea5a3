package cluster

import (
	"cmp"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// Workers of any build replay a workflow's history, so a change to its steps needs a new name.
const (
	workflowName = "hyfa.model.v1"
	activityName = "hyfa.advance.v1"
)

const (
	maxAttempts = 8   // of one slice, over about three minutes if each fails at once
	maxParts    = 256 // under way at once; Temporal allows 2,000, but each event replays the history
)

// The types of the errors that are not retried.
const (
	modelFailed  = "ModelFailed"
	refusedByAll = "RefusedByAll"
)

// job is the input of a model's workflow.
type job struct {
	Store     string // the ID of the store that holds the keys
	Unit      string
	Parts     []string // that are yet to be done
	LostAfter time.Duration
}

// request is the input of the activity, which carries one unit on for one slice of time.
type request struct {
	Store, Unit string
	RefusedBy   []string // kinds of worker
}

// outcome is the activity's result.
type outcome struct {
	Finished  bool
	RefusedBy string // the kind of this worker, if it cannot do the unit and another may
}

// runModel does a model's parts side by side, and then its own unit.
func runModel(ctx workflow.Context, j job) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		HeartbeatTimeout:      j.LostAfter,
		StartToCloseTimeout:   30 * 24 * time.Hour, // heartbeats find a lost worker; one fit may take any time
		DisableEagerExecution: true,                // or the worker that decides would take the work for itself
		RetryPolicy:           &temporal.RetryPolicy{MaximumAttempts: maxAttempts, MaximumInterval: time.Minute},
	})
	var err error
	if j.Parts, err = j.runParts(ctx); err != nil {
		return err
	}
	if len(j.Parts) == 0 {
		if finished, err := j.advance(ctx, j.Unit); finished || err != nil {
			return err
		}
	}
	return workflow.NewContinueAsNewError(ctx, workflowName, j)
}

// runParts returns the parts that are left for a new history. The first failure ends the workflow, and so the others.
func (j job) runParts(ctx workflow.Context) (left []string, failure error) {
	batch := j.Parts[:min(len(j.Parts), maxParts)]
	running := len(batch)
	for _, part := range batch {
		workflow.Go(ctx, func(ctx workflow.Context) {
			finished, err := j.advance(ctx, part)
			if !finished {
				left = append(left, part)
			}
			failure = cmp.Or(failure, err)
			running--
		})
	}
	err := workflow.Await(ctx, func() bool { return running == 0 || failure != nil })
	return append(left, j.Parts[len(batch):]...), cmp.Or(failure, err)
}

// advance chains a unit's slices until it is finished, or the history has grown long.
func (j job) advance(ctx workflow.Context, unit string) (finished bool, err error) {
	r, pause := request{Store: j.Store, Unit: unit}, 3*time.Second
	for !workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
		var o outcome
		if err := workflow.ExecuteActivity(ctx, activityName, r).Get(ctx, &o); err != nil || o.Finished {
			return o.Finished, err
		}
		if o.RefusedBy == "" {
			continue
		}
		if !slices.Contains(r.RefusedBy, o.RefusedBy) {
			r.RefusedBy = append(r.RefusedBy, o.RefusedBy)
		}
		if err := workflow.Sleep(ctx, pause); err != nil {
			return false, err
		}
		pause = min(pause+time.Second, 30*time.Second)
	}
	return false, nil
}
