package main

import (
	"errors"
	"sync"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/plugins/host"
)

const memoryUsage = "the most memory for the models that run at once, as in 8GB (default 3/4 of the machine's)"

// backtestFlags are shared by the commands that do a backtest or plan one.
type backtestFlags struct {
	noCache bool
	memory  byteSize
}

func (f *backtestFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache of models and checkpoints")
	cmd.Flags().Var(&f.memory, "memory", memoryUsage)
	cmd.PreRun = func(*cobra.Command, []string) {
		if !f.noCache {
			go build() //nolint:errcheck // equip asks again; this reads the program while the plugins start
		}
	}
}

// equip gives an orchestrator its memory budget, and its cache unless it has a cluster.
func (f *backtestFlags) equip(cmd *cobra.Command, o *core.Orchestrator, study core.Study) (err error) {
	o.MemoryBudget = int64(f.memory)
	if o.Cluster != nil && f.noCache {
		return errors.New("a cluster's store is its cache, so --no-cache cannot apply; name an empty store")
	}
	if study.Backtest == nil || f.noCache {
		return nil
	}
	for _, m := range study.Models {
		if err := takeFingerprints(cmd.Context(), o.Provider.(*host.Host), m); err != nil {
			return err
		}
	}
	if o.Build, err = build(); err != nil || o.Cluster != nil {
		return err
	}
	folder, err := openCache()
	if err != nil { // as in a container with a read-only home
		cmd.PrintErrf("Warning: this run cannot be resumed, since %v\n", err)
		return nil
	}
	var once sync.Once
	folder.TooLarge = func(err error) {
		once.Do(func() { notify("Warning: some of this run's work is not kept, since " + err.Error()) })
	}
	o.Cache = folder
	return nil
}

// noteCached explains a run that is quicker than its table's seconds.
func noteCached(cmd *cobra.Command, records []backtest.Record) {
	cached := 0
	for _, record := range records {
		if record.Cached {
			cached++
		}
	}
	if cached > 0 {
		cmd.PrintErrf("%d of %d models came from the cache, with their original times\n", cached, len(records))
	}
}
