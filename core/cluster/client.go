package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"golang.org/x/sync/errgroup"

	"hyfa.dev/hyfa/core/sweep"
)

// DefaultLostAfter outlasts a pause of the network, and is short beside a model that needs a cluster.
const DefaultLostAfter = 30 * time.Second

const (
	maxCalls = 8   // at once, to start or cancel models
	maxWaits = 250 // long polls at once; a server allows a namespace 1,200
)

// Client is a sweep.Cluster.
type Client struct {
	*Cluster
	LostAfter time.Duration     // the silence after which a worker's units go to another
	Notify    func(news string) // is told why a run is not moving
}

// workflowID lets a run join a model that is under way, unless that waits for other workers or fills another store.
func (c *Client) workflowID(t sweep.Task) string {
	return fmt.Sprintf("%s-%.8s-%s", c.config.Queue, c.id, t.Unit)
}

// Start hands the tasks to the workers, except those that they already have.
func (c *Client) Start(ctx context.Context, tasks []sweep.Task) error {
	return c.each(ctx, tasks, maxCalls, func(ctx context.Context, i int) error { return c.start(ctx, tasks[i]) })
}

func (c *Client) start(ctx context.Context, t sweep.Task) error {
	_, err := c.temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: c.workflowID(t), TaskQueue: c.config.Queue, WorkflowTaskTimeout: min(c.LostAfter, 10*time.Second),
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}, workflowName, job{Store: c.id, Unit: t.Unit, Parts: t.Parts, LostAfter: c.LostAfter})
	return err
}

// Cancel stops the tasks, and counts those that were under way. Their checkpoints stay in the store.
// It terminates their workflows, which have nothing to clean up: a request to cancel would wait for a worker.
func (c *Client) Cancel(ctx context.Context, tasks []sweep.Task) (int, error) {
	var stopped atomic.Int64
	err := c.each(ctx, tasks, maxCalls, func(ctx context.Context, i int) error {
		err := c.temporal.TerminateWorkflow(ctx, c.workflowID(tasks[i]), "", "hyfa run --cancel")
		if err == nil {
			stopped.Add(1)
		} else if is[*serviceerror.NotFound](err) {
			return nil
		}
		return err
	})
	return int(stopped.Load()), err
}

// Run starts or joins the tasks, and waits for them. Cancelling ctx ends the wait, and not the work.
func (c *Client) Run(
	ctx context.Context, tasks []sweep.Task, progress func(name string, done, total int),
) (failures []error, err error) {
	w := newWatch(c, tasks, progress)
	defer w.start(ctx)()
	failures = make([]error, len(tasks))
	if err := c.Start(ctx, tasks); err != nil {
		return failures, err
	}
	err = c.each(ctx, tasks, maxWaits, func(ctx context.Context, i int) error {
		err := c.temporal.GetWorkflow(ctx, c.workflowID(tasks[i]), "").Get(ctx, nil)
		switch {
		case is[*serviceerror.NotFound](err): // the server has lost its database; the store has the checkpoints
			return cmp.Or(c.start(ctx, tasks[i]), errAgain)
		case is[*temporal.WorkflowExecutionError](err):
			failures[i] = explainFailure(err)
		case err != nil:
			return err
		}
		w.finish(i)
		return nil
	})
	return failures, err
}

var errAgain = errors.New("again")

// each makes a call for each task, in order and some at once. It repeats a call for as long as the server is away.
func (c *Client) each(ctx context.Context, tasks []sweep.Task, limit int, call func(context.Context, int) error) error {
	group, calls := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	for i := range tasks {
		group.Go(func() error {
			for calls.Err() == nil {
				if err := call(calls, i); !passing(err) {
					return err
				}
				sleep(calls, time.Second)
			}
			return calls.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return cmp.Or(context.Cause(ctx), c.explain(err))
	}
	return nil
}

// passing reports whether an error may be gone at the next call.
func passing(err error) bool {
	return errors.Is(err, errAgain) || errors.Is(err, context.DeadlineExceeded) ||
		is[*serviceerror.Unavailable](err) || is[*serviceerror.DeadlineExceeded](err) ||
		is[*serviceerror.ResourceExhausted](err) || is[*serviceerror.Canceled](err) || is[*serviceerror.Internal](err) ||
		is[*serviceerror.NamespaceNotFound](err)
}

// explainFailure strips Temporal's wrappers from the error that ended a workflow.
func explainFailure(err error) error {
	if is[*temporal.TerminatedError](err) || is[*temporal.CanceledError](err) {
		return errors.New("cancelled on the cluster")
	}
	if is[*temporal.TimeoutError](err) {
		return fmt.Errorf("gave up after %d attempts: its worker was lost, perhaps for lack of memory", maxAttempts)
	}
	cause, ok := errors.AsType[*temporal.ApplicationError](err)
	switch {
	case !ok:
		return err
	case cause.Type() == modelFailed:
		return errors.New(cause.Message())
	case cause.Type() == refusedByAll:
		return fmt.Errorf("refused by every worker: %s", cause.Message())
	}
	return fmt.Errorf("gave up after %d attempts: %s", maxAttempts, cause.Message())
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// sleep reports whether ctx outlived the pause.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
