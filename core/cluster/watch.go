package cluster

import (
	"context"
	"fmt"
	"maps"
	"regexp"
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
	patience     = 3  // looks in a row that find a hold-up, before it is news
	maxRunning   = 16 // models that are followed from look to look
	maxCauses    = 5
	maxProbes    = 4 // models at each look that were not known to be running
)

var anyKey = regexp.MustCompile(`[0-9a-f]{64}`)

// watch tells of a run's progress, and of what holds it up. However many the models, it asks about a few a second.
type watch struct {
	*Client
	tasks    []sweep.Task
	progress func(name string, done, total int)

	mutex    sync.Mutex
	finished []bool
	shown    []position
	running  map[int]bool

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
		finished: make([]bool, len(tasks)), shown: make([]position, len(tasks)),
		running: map[int]bool{}, told: map[string]bool{},
	}
}

// start watches until stop is called.
func (w *watch) start(ctx context.Context) (stop func()) {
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
		if about, err := w.temporal.DescribeWorkflow(ctx, w.workflowID(w.tasks[i]), ""); err == nil {
			pending := about.RawResponse.GetPendingActivities()
			w.tellRetries(w.tasks[i], pending)
			w.show(i, pending)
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

// sample returns the tasks that were running, and the next few of the other unfinished ones.
func (w *watch) sample() []int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	var chosen []int
	for n := 0; n < len(w.tasks) && len(chosen) < maxProbes; n++ {
		if !w.running[w.cursor] && !w.finished[w.cursor] {
			chosen = append(chosen, w.cursor)
		}
		w.cursor = (w.cursor + 1) % len(w.tasks)
	}
	return slices.AppendSeq(chosen, maps.Keys(w.running))
}

// tellRetries names each cause once.
func (w *watch) tellRetries(task sweep.Task, pending []*workflow.PendingActivityInfo) {
	for _, unit := range pending {
		cause := unit.GetLastFailure()
		gist := anyKey.ReplaceAllString(cause.GetMessage(), "")
		if cause == nil || w.told[gist] || len(w.told) == maxCauses {
			continue
		}
		if w.told[gist] = true; cause.GetTimeoutFailureInfo() != nil {
			w.Notify("A worker was lost. Its units go on from their checkpoints.")
		} else {
			w.Notify(fmt.Sprintf("Retrying model %q: %s", task.Name, cause.GetMessage()))
		}
	}
}

// show reports how far a task has come. Only its end fills its bar, which never moves back.
func (w *watch) show(i int, pending []*workflow.PendingActivityInfo) {
	var sum position
	for _, unit := range pending {
		var at position
		err := converter.GetDefaultDataConverter().FromPayloads(unit.GetHeartbeatDetails(), &at)
		if err == nil && unit.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED {
			sum = position{sum.Done + at.Done, max(sum.Total, at.Total)}
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if delete(w.running, i); sum.Total == 0 || w.finished[i] || len(w.running) == maxRunning {
		return
	}
	parts := max(1, len(w.tasks[i].Parts))
	done := (sum.Done + (parts-len(pending))*sum.Total) / parts // a part that is not pending is done
	w.running[i], w.shown[i] = true, position{min(max(done, w.shown[i].Done), sum.Total-1), sum.Total}
	w.progress(w.tasks[i].Name, w.shown[i].Done, sum.Total)
}

func (w *watch) finish(i int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.running, i)
	w.finished[i] = true
	total := max(1, w.shown[i].Total)
	w.progress(w.tasks[i].Name, total, total)
}
