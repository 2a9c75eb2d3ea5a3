package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/sweep"
)

const (
	// slice is how long a unit runs before it queues again behind the others, with a new allowance of attempts.
	slice        = 30 * time.Minute
	beatInterval = 5 * time.Second
	stopTimeout  = 20 * time.Second
)

// Worker describes what [Cluster.Serve] offers.
type Worker struct {
	Provider session.Provider // the only components that it runs
	Build    string
	Tuning   kernel.Tuning
	CPUs     int
	Memory   int64 // in bytes, as sweep.NewBudget takes them
	Log      *slog.Logger

	// Check runs before each unit. An error stops the worker, and leaves the unit to another. It may be nil.
	Check func() error
}

// server is a worker at work.
type server struct {
	Worker
	cluster *Cluster
	kind    string // the same for workers that would refuse the same units
	units   *sweep.Worker
	life    context.Context
	stop    context.CancelCauseFunc
}

// position is a heartbeat's detail.
type position struct{ Done, Total int }

// Serve does units until ctx is cancelled, and then hands back those that are under way.
func (c *Cluster) Serve(ctx context.Context, w Worker) error {
	s := &server{Worker: w, cluster: c, kind: w.kindWith(c.id)}
	s.life, s.stop = context.WithCancelCause(ctx)
	defer s.stop(nil)
	s.units = &sweep.Worker{
		Provider: w.Provider, Store: c.Store, Build: w.Build, Tuning: w.Tuning, Memory: sweep.NewBudget(w.Memory),
		CPUs: w.CPUs,
	}

	// A sticky queue would stall each workflow that a dead worker had cached, and these histories are short.
	worker.SetStickyWorkflowCacheSize(0)
	host, _ := os.Hostname()
	poller := worker.New(c.temporal, c.config.Queue, worker.Options{
		Identity:                           fmt.Sprintf("%d@%s@%s", os.Getpid(), host, s.kind),
		MaxConcurrentActivityExecutionSize: w.CPUs, // a poll needs a free slot, so nothing is fetched ahead
		DisableEagerActivities:             true,
		MaxHeartbeatThrottleInterval:       beatInterval,
		WorkerStopTimeout:                  stopTimeout,
		DeadlockDetectionTimeout:           time.Minute, // fits keep every CPU busy
		OnFatalError:                       func(err error) { s.stop(c.explain(err)) },
	})
	poller.RegisterWorkflowWithOptions(runModel, workflow.RegisterOptions{Name: workflowName})
	poller.RegisterActivityWithOptions(s.advance, activity.RegisterOptions{Name: activityName})
	if err := poller.Start(); err != nil {
		return c.explain(err)
	}
	w.Log.Info("ready", "temporal", c.config.Address, "namespace", c.config.Namespace, "queue", c.config.Queue,
		"store", c.name, "cpus", w.CPUs, "build", w.Build)
	<-s.life.Done()
	poller.Stop()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(s.life)
}

func (w Worker) kindWith(store string) string {
	traits := []string{w.Build, store, fmt.Sprint(w.Memory)}
	for _, d := range w.Provider.Components() {
		traits = append(traits, fmt.Sprint(d.Kind, " ", d.Name, " ", d.Fingerprint))
	}
	slices.Sort(traits)
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(traits, "\n"))))
}

// advance is the activity. Temporal retries it after an error that is not marked final.
func (s *server) advance(ctx context.Context, r request) (outcome, error) {
	if err := errors.Join(checkKey(r.Store), checkKey(r.Unit)); err != nil {
		return outcome{}, final(modelFailed, err)
	}
	logger, start := s.Log.With("unit", r.Unit[:12]), time.Now()
	finished, err := s.attempt(ctx, r)
	switch {
	case err == nil:
		logger.Info(map[bool]string{true: "finished", false: "advanced"}[finished],
			"took", time.Since(start).Round(time.Millisecond))
		return outcome{Finished: finished}, nil
	case s.life.Err() != nil: // which is no fault of the unit's, so it costs no attempt
		<-activity.GetWorkerStopChannel(ctx) // or this worker might take it again
		logger.Info("handed back")
		return outcome{}, nil
	case ctx.Err() != nil:
		logger.Info("dropped", "cause", context.Cause(ctx))
		return outcome{}, context.Cause(ctx)
	case is[*sweep.Failure](err):
		logger.Warn("failed", "cause", err)
		return outcome{}, final(modelFailed, err)
	case is[*sweep.Refusal](err):
		logger.Warn("refused", "cause", err)
		return s.refuse(ctx, r, err)
	}
	logger.Warn("will be retried", "cause", err)
	return outcome{}, errors.New(err.Error())
}

func (s *server) attempt(ctx context.Context, r request) (finished bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	var at atomic.Pointer[position]
	at.Store(&position{})
	go beat(ctx, &at)

	if s.Check != nil {
		if err := s.Check(); err != nil {
			s.stop(err)
			return false, err
		}
	}
	if same, err := s.cluster.is(ctx, r.Store); err != nil {
		return false, err
	} else if !same {
		return false, &sweep.Refusal{
			Reason: fmt.Sprintf("the worker's store, %s, is not the run's; give both the same --store", s.cluster.name),
		}
	}
	return s.units.Advance(ctx, r.Unit, slice, func(done, total int) { at.Store(&position{done, total}) })
}

// beat keeps its own time, because one fit, or a wait for memory, may outlast the heartbeat's timeout.
func beat(ctx context.Context, at *atomic.Pointer[position]) {
	for sleep(ctx, min(time.Second, activity.GetInfo(ctx).HeartbeatTimeout/8+time.Millisecond)) {
		activity.RecordHeartbeat(ctx, at.Load())
	}
}

// refuse leaves a unit to the kinds of worker that have not refused it yet. With none left, the model fails.
// A count of attempts would not do: an idle worker could use them up while an able one was busy.
func (s *server) refuse(ctx context.Context, r request, cause error) (outcome, error) {
	if !slices.Contains(r.RefusedBy, s.kind) { // an able worker may be just starting
		return outcome{RefusedBy: s.kind}, nil
	}
	identities, err := s.cluster.workers(ctx, activity.GetInfo(ctx).StartedTime) // by the server's clock
	if err != nil {
		return outcome{}, fmt.Errorf("%w; and cannot list the other workers: %w", cause, err)
	}
	for _, identity := range identities {
		if kind := identity[strings.LastIndex(identity, "@")+1:]; !slices.Contains(r.RefusedBy, kind) {
			return outcome{RefusedBy: s.kind}, nil
		}
	}
	return outcome{}, final(refusedByAll, cause)
}

func final(reason string, err error) error {
	const longest = 16 << 10 // a plugin's error may be of any length, and a history may not
	text := strings.ToValidUTF8(fmt.Sprintf("%.*s", longest, err), "?")
	return temporal.NewApplicationErrorWithOptions(text, reason, temporal.ApplicationErrorOptions{
		NonRetryable: true, Category: temporal.ApplicationErrorCategoryBenign, // or it would be logged twice
	})
}
