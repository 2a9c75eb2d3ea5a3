package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/converter"

	"hyfa.dev/hyfa/core/sweep"
)

const (
	lookInterval = time.Second
	lookTimeout  = 3 * time.Second
	patience     = 3 // looks in a row that find a hold-up, before it is news
	maxBars      = 16
	maxProbes    = 4 // models at each look that were not known to be running
	allModels    = "all models"
)

// watch tells of a run's progress, and of what holds it up. However many the models, it asks about a few a second.
type watch struct {
	*Client
	tasks    []sweep.Task
	progress func(name string, done, total int)

	mutex    sync.Mutex
	finished []bool
	count    int
	bars     map[int]int // the total of each task that is shown

	cursor  int // of the probes, which go round
	holdUp  string
	stalled int
	told    map[string]bool // causes of retries
}

func newWatch(c *Client, tasks []sweep.Task, progress func(string, int, int)) *watch {
	if progress == nil {
		progress = func(string, int, int) {}
	}
	return &watch{
		Client: c, tasks: tasks, progress: progress,
		finished: make([]bool, len(tasks)), bars: map[int]int{}, told: map[string]bool{},
	}
}

// start watches until stop is called.
func (w *watch) start(ctx context.Context) (stop func()) {
	w.progress(allModels, 0, len(w.tasks))
	ctx, cancel := context.WithCancel(ctx)
	var looks sync.WaitGroup
	looks.Go(func() {
		for sleep(ctx, lookInterval) {
			if holdUp := w.look(ctx); ctx.Err() == nil {
				w.tell(holdUp)
			}
		}
	})
	return func() {
		cancel()
		looks.Wait()
	}
}

// look renews the bars, and returns what holds the whole run up, if anything does.
func (w *watch) look(ctx context.Context) (holdUp string) {
	if holdUp := w.Vacancy(ctx); holdUp != "" {
		return holdUp
	}
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	for _, i := range w.sample() {
		if about, err := w.temporal.DescribeWorkflowExecution(ctx, w.workflowID(w.tasks[i]), ""); err == nil {
			w.show(i, about.GetPendingActivities())
		}
	}
	return ""
}

// Vacancy says why no work is being done, if the server or the workers are away. Otherwise it is empty.
func (c *Cluster) Vacancy(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	switch workers, err := c.workers(ctx, time.Now()); {
	case err != nil:
		return fmt.Sprintf("Temporal at %s does not answer. The run waits for it.", c.config.Address)
	case len(workers) == 0:
		return fmt.Sprintf("No worker polls the task queue %q in the namespace %q. The run waits for a hyfa worker.",
			c.config.Queue, c.config.Namespace)
	}
	return ""
}

func (w *watch) tell(holdUp string) {
	if holdUp != w.holdUp {
		if holdUp == "" && w.stalled >= patience {
			w.Notify("The run goes on.")
		}
		w.holdUp, w.stalled = holdUp, 0
	}
	if w.stalled++; holdUp != "" && w.stalled == patience {
		w.Notify(holdUp)
	}
}

// sample returns the tasks that have bars, and the next few of the other unfinished ones.
func (w *watch) sample() []int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	var chosen []int
	for n := 0; n < len(w.tasks) && len(chosen) < maxProbes; n++ {
		if _, shown := w.bars[w.cursor]; !shown && !w.finished[w.cursor] {
			chosen = append(chosen, w.cursor)
		}
		w.cursor = (w.cursor + 1) % len(w.tasks)
	}
	return slices.AppendSeq(chosen, maps.Keys(w.bars))
}

// show draws the bar of a task that is running. For a task in parts, that is the bar of the part that is furthest on.
func (w *watch) show(i int, pending []*workflow.PendingActivityInfo) {
	var furthest position
	for _, unit := range pending {
		if cause := unit.GetLastFailure(); cause != nil && !w.told[cause.GetMessage()] {
			w.told[cause.GetMessage()] = true
			if cause.GetTimeoutFailureInfo() != nil {
				w.Notify("A worker was lost. Its units go on from their checkpoints.")
			} else {
				w.Notify(fmt.Sprintf("Retrying model %q: %s", w.tasks[i].Name, cause.GetMessage()))
			}
		}
		var at position
		err := converter.GetDefaultDataConverter().FromPayloads(unit.GetHeartbeatDetails(), &at)
		if err == nil && unit.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED && at.Done > furthest.Done {
			furthest = at
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	total, shown := w.bars[i]
	if furthest.Total != total || furthest.Done == total {
		w.hide(i)
	}
	if furthest.Done < furthest.Total && !w.finished[i] && (shown || len(w.bars) < maxBars) {
		w.bars[i] = furthest.Total
		w.progress(w.tasks[i].Name, furthest.Done, furthest.Total)
	}
}

// hide completes a task's bar, which takes it away.
func (w *watch) hide(i int) {
	if total, shown := w.bars[i]; shown {
		w.progress(w.tasks[i].Name, total, total)
		delete(w.bars, i)
	}
}

func (w *watch) finish(i int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.hide(i)
	w.finished[i] = true
	w.count++
	w.progress(allModels, w.count, len(w.tasks))
}
