package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/cluster"
	"hyfa.dev/hyfa/core/sweep"
)

// addClusterConfig adds the flags on which a run and its workers must agree.
func addClusterConfig(cmd *cobra.Command, c *cluster.Config) {
	flags := cmd.Flags()
	flags.StringVar(&c.Address, "temporal", "", "the cluster's Temporal server, as `host:port`")
	flags.StringVar(&c.Store, "store", "", "the cluster's shared folder, or its s3:// `URL`")
	flags.StringVar(&c.Namespace, "namespace", "",
		"the `name` of Temporal's namespace (default $TEMPORAL_NAMESPACE, or \"default\")")
	flags.StringVar(&c.Queue, "task-queue", cluster.DefaultQueue, "the `name` of the queue on which runs and workers meet")
}

func checkClusterConfig(c cluster.Config) error {
	switch {
	case c.Address == "":
		return errors.New("name the server, as in: --temporal localhost:7233")
	case c.Store == "":
		return errors.New("name the store that runs and workers share, as in: --store /mnt/hyfa or --store s3://bucket")
	case c.Queue == "":
		return errors.New("--task-queue needs a name")
	}
	return nil
}

// clusterFlags send the models of hyfa run to a cluster.
type clusterFlags struct {
	cluster.Config
	detach, cancel bool
	lostAfter      time.Duration

	client *cluster.Client // nil on one machine
}

func addClusterFlags(cmd *cobra.Command) *clusterFlags {
	f := &clusterFlags{}
	addClusterConfig(cmd, &f.Config)
	cmd.Flags().BoolVar(&f.detach, "detach", false, "hand the models to the cluster, and do not wait for them")
	cmd.Flags().BoolVar(&f.cancel, "cancel", false, "stop the study's models on the cluster")
	cmd.Flags().DurationVar(&f.lostAfter, "lost-after", cluster.DefaultLostAfter,
		"give the units of a worker that is silent for this `time` to another")
	return f
}

func (f *clusterFlags) check(cmd *cobra.Command) error {
	if !cmd.Flags().Changed("temporal") {
		for _, name := range []string{"store", "namespace", "task-queue", "detach", "cancel", "lost-after"} {
			if cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s is for a run on a cluster; add --temporal HOST:PORT", name)
			}
		}
		return nil
	}
	if f.detach && f.cancel {
		return errors.New("give --detach or --cancel, not both")
	}
	if f.lostAfter < 2*time.Second {
		return errors.New("--lost-after must be at least 2s")
	}
	return checkClusterConfig(f.Config)
}

// equip gives an orchestrator the cluster, if the flags name one. The caller must call close.
func (f *clusterFlags) equip(cmd *cobra.Command, o *core.Orchestrator, study core.Study) error {
	if err := f.check(cmd); err != nil || f.Address == "" {
		return err
	}
	if study.Backtest == nil {
		return errors.New("a cluster runs the models of a backtest, and the study has none; leave out --temporal")
	}
	defer bars.begin("Reaching the cluster")()
	connection, err := cluster.Connect(cmd.Context(), f.Config, slog.New(slog.DiscardHandler))
	if err != nil {
		return cmp.Or(context.Cause(cmd.Context()), err)
	}
	f.client = &cluster.Client{Cluster: connection, LostAfter: f.lostAfter, Notify: notify}
	o.Cluster = attended{f.client}
	return nil
}

func (f *clusterFlags) close() {
	if f.client != nil {
		_ = f.client.Close()
	}
}

// run runs a study. After --detach or --cancel there are no results.
func (f *clusterFlags) run(ctx context.Context, o core.Orchestrator, study core.Study) (*core.Results, error) {
	if !f.detach && !f.cancel {
		return o.Run(ctx, study)
	}
	study.Jobs, o.Progress, o.Cluster = nil, nil, errand{f.client, f.cancel}
	_, err := o.Run(ctx, study)
	if err == nil {
		notify("Every model is done. For the results, run again without --detach or --cancel.")
	} else if !errors.Is(err, errErrandDone) {
		return nil, err
	}
	return nil, nil
}

func notify(news string) { fmt.Fprintln(bars, news) }

// attended is a cluster that a run waits for.
type attended struct{ *cluster.Client }

func (a attended) Run(ctx context.Context, tasks []sweep.Task, progress func(string, int, int)) ([]error, error) {
	failures, err := a.Client.Run(ctx, tasks, progress)
	if ctx.Err() != nil {
		notify("The cluster works on. The same command rejoins the run, and with --cancel stops it.")
	}
	return failures, err
}

// errand is a cluster that starts or cancels the unfinished models, and does not wait.
type errand struct {
	*cluster.Client
	cancel bool
}

var errErrandDone = errors.New("the run did not wait")

// Put spares a cancellation the upload of the data.
func (e errand) Put(ctx context.Context, key string, value []byte) error {
	if e.cancel {
		return nil
	}
	return e.Client.Put(ctx, key, value)
}

func (e errand) Run(ctx context.Context, tasks []sweep.Task, _ func(string, int, int)) ([]error, error) {
	if e.cancel {
		stopped, err := e.Cancel(ctx, tasks)
		notify(fmt.Sprintf("Models cancelled: %d. Their checkpoints stay in the store.", stopped))
		return nil, cmp.Or(err, errErrandDone)
	}
	if err := e.Start(ctx, tasks); err != nil {
		return nil, err
	}
	notify(fmt.Sprintf("Models on the cluster: %d. Without --detach, the same command rejoins the run.", len(tasks)))
	if vacancy := e.Vacancy(ctx); vacancy != "" {
		notify(vacancy)
	}
	return nil, errErrandDone
}
