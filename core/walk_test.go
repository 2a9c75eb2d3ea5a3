package core_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/sweep"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// mapStore is a store whose values a test can reach.
type mapStore struct {
	mutex  sync.Mutex
	values map[string][]byte
	onPut  func(key string) error
}

func newMapStore() *mapStore { return &mapStore{values: map[string][]byte{}} }

func (s *mapStore) Get(_ context.Context, key string) ([]byte, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if value, found := s.values[key]; found {
		return slices.Clone(value), nil
	}
	return nil, fs.ErrNotExist
}

func (s *mapStore) Put(_ context.Context, key string, value []byte) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.onPut != nil {
		if err := s.onPut(key); err != nil {
			return err
		}
	}
	s.values[key] = slices.Clone(value)
	return nil
}

func (s *mapStore) Delete(_ context.Context, key string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.values, key)
	return nil
}

// relay is a cluster that hands a unit to a new worker after every refit.
type relay struct {
	*mapStore
	provider session.Provider
	build    string
	turns    int
}

func (r *relay) Run(ctx context.Context, tasks []sweep.Task, _ func(string, int, int)) ([]error, error) {
	failures := make([]error, len(tasks))
	for i, task := range tasks {
		for _, unit := range append(slices.Clone(task.Parts), task.Unit) {
			for done := false; !done && failures[i] == nil; r.turns++ {
				w := &sweep.Worker{Provider: r.provider, Store: r, Build: r.build, CPUs: 1}
				done, failures[i] = w.Advance(ctx, unit, time.Nanosecond, nil)
			}
		}
	}
	return failures, nil
}

// meter counts the fits of its estimators, and how many of those are open at once.
type meter struct {
	session.Provider
	fits, open, mostOpen atomic.Int64
	fingerprint          string
}

func newMeter(t *testing.T, more ...risk.Component) *meter {
	library, err := session.NewLibrary(append(append(builtin.Components(), nosy{}), more...)...)
	rt.Check(t, err)
	return &meter{Provider: library}
}

func (m *meter) Components() []risk.Description {
	components := slices.Clone(m.Provider.Components())
	for i := range components {
		components[i].Fingerprint = m.fingerprint
	}
	return components
}

func (m *meter) OpenEstimator(ctx context.Context, choice session.Choice) (session.Estimator, error) {
	estimator, err := m.Provider.OpenEstimator(ctx, choice)
	if open := m.open.Add(1); open > m.mostOpen.Load() {
		m.mostOpen.Store(open)
	}
	return metered{estimator, m}, err
}

type metered struct {
	session.Estimator
	meter *meter
}

func (e metered) Fit(ctx context.Context, batch session.Batch) (session.Answers, error) {
	e.meter.fits.Add(int64(len(batch.Requests)))
	return e.Estimator.Fit(ctx, batch)
}

func (e metered) Close() error {
	e.meter.open.Add(-1)
	return e.Estimator.Close()
}

// wantSame compares records to the bit, apart from their times and where they came from.
func wantSame(t *testing.T, got, want []backtest.Record) {
	t.Helper()
	rt.Equal(t, "the number of records", len(got), len(want))
	for i, record := range got {
		record.Cached, record.Seconds = false, 0
		if g, w := fmt.Sprintf("%+v", record), fmt.Sprintf("%+v", want[i]); g != w {
			t.Errorf("model %q differs:\n%.600s\nwant\n%.600s", record.Name, g, w)
		}
	}
}

func TestAWalkThatChangesWorkersAtEveryRefitKeepsItsBits(t *testing.T) {
	panel := load(t, rt.NewVendor(), rt.VendorRows)
	for _, refitEvery := range []int{1, 4} {
		t.Run(fmt.Sprint(refitEvery), func(t *testing.T) {
			t.Parallel()
			schedule := &backtest.Schedule{From: panel.Dates[rt.VendorCalm-3], Warmup: new(6), RefitEvery: refitEvery}
			study := core.Study{Panel: panel, Models: nightlyModels(), Backtest: schedule}
			alone, relayed := newMeter(t), newMeter(t)
			want := rt.Records(t, core.Orchestrator{Provider: alone}, study)

			cluster := &relay{mapStore: newMapStore(), provider: relayed, build: "b"}
			wantSame(t, rt.Records(t, core.Orchestrator{Provider: relayed, Cluster: cluster, Build: "b"}, study), want)
			rt.Equal(t, "the fits", relayed.fits.Load(), alone.fits.Load())
			if least := len(study.Models) * 45 / refitEvery; cluster.turns < least {
				t.Errorf("the units changed hands %d times, not at least %d", cluster.turns, least)
			}
		})
	}
}

func searchOf(panel *data.Panel, estimator string) core.Study {
	return core.Study{
		Panel: panel, Backtest: &backtest.Schedule{From: panel.Dates[len(panel.Dates)-9], Warmup: new(3), RefitEvery: 2},
		Models: []core.Model{{
			Name: "search", Estimator: session.Choice{Name: estimator}, Selector: &session.Choice{Name: "exhaustive"},
		}},
	}
}

// choosy covers fewer assets with one set, and its variances depend on its set and on its chain of states.
type choosy struct{}

func (choosy) Info() risk.Info { return risk.Info{Name: "choosy", Exposures: true, Loglik: true} }

func (choosy) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	assets := risk.FullSet(len(p.History.Assets())).Candidates
	if len(p.Set.Candidates) == 7 {
		assets = assets[1:]
	}
	variance := 1e-4 * float64(1+(int(p.Set.Key()%97)+len(p.Start))%13)
	return risk.Fit{
		Model: &risk.Model{Assets: assets, Specific: slices.Repeat([]float64{variance}, len(assets))},
		State: append(slices.Clone(p.Start), 0),
	}, nil
}

func TestASplitSearchEqualsTheWhole(t *testing.T) {
	complete, ragged := rt.Draw(3, 60, 24, 7, 1).Panel(t), rt.Draw(4, 60, 24, 7, 1).WithGaps(1, 0.05).Panel(t)
	const fits = 127 * 7 // sets and refits
	for name, c := range map[string]struct {
		study       core.Study
		least, most int64
	}{
		"complete":            {searchOf(complete, "hfa"), fits + 1, fits + 5*7},
		"ragged":              {searchOf(ragged, "ols"), fits + 1, fits + 5*7},
		"sets of other cover": {searchOf(complete, "choosy"), 2 * fits, 2 * fits},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "complete" {
				c.study.Models[0].Estimator.Options = risk.Options{"statistical": 1}
			}
			whole, split, relayed := newMeter(t, choosy{}), newMeter(t, choosy{}), newMeter(t, choosy{})
			want := rt.Records(t, core.Orchestrator{Provider: whole, Workers: 1}, c.study)
			rt.Equal(t, "the fits of the whole", whole.fits.Load(), fits)

			wantSame(t, rt.Records(t, core.Orchestrator{Provider: split, Workers: 16}, c.study), want)
			if spent := split.fits.Load(); spent < c.least || spent > c.most {
				t.Errorf("the split search took %d fits, not %d to %d", spent, c.least, c.most)
			}
			cluster := &relay{mapStore: newMapStore(), provider: relayed, build: "b"}
			wantSame(t, rt.Records(t, core.Orchestrator{Provider: relayed, Cluster: cluster, Build: "b"}, c.study), want)
			rt.Equal(t, "the fits in relay", relayed.fits.Load(), split.fits.Load())
		})
	}
}

func cachedStudy(panel *data.Panel) core.Study {
	study := rt.Study(panel, 8)
	study.Models = study.Models[3:5]
	return study
}

func TestARepeatedRunFitsNothingAndKeepsItsTimes(t *testing.T) {
	provider, study := newMeter(t), cachedStudy(rt.Draw(1, 60, 12, 2, 1).Panel(t))
	o := core.Orchestrator{Provider: provider, Cache: newMapStore(), Build: "b"}
	first, err := o.Run(t.Context(), study)
	rt.Check(t, err)
	provider.fits.Store(0)
	study.Models[0].Name, o.Workers = "renamed", 3
	second, err := o.Run(t.Context(), study)
	rt.Check(t, err)
	rt.Equal(t, "the fits", provider.fits.Load(), 0)
	rt.Equal(t, "the name", second.Records[0].Name, "renamed")
	for i, record := range second.Records {
		rt.Equal(t, "cached", []bool{first.Records[i].Cached, record.Cached}, []bool{false, true})
		rt.Equal(t, "the time", record.Seconds, first.Records[i].Seconds)
		rt.Equal(t, "the periods", record.Periods, first.Records[i].Periods)
	}
}

func TestNoChangeGetsAnOldResult(t *testing.T) {
	type trial struct {
		market   rt.Market
		study    *core.Study
		o        *core.Orchestrator
		provider *meter
	}
	store := newMapStore()
	run := func(t *testing.T, change func(trial)) backtest.Record {
		provider, market := newMeter(t), rt.Draw(1, 60, 12, 2, 1)
		study := cachedStudy(market.Panel(t))
		study.Models = study.Models[1:]
		o := core.Orchestrator{Provider: provider, Cache: store, Build: "b"}
		change(trial{market, &study, &o, provider})
		study.Panel = market.Panel(t)
		return rt.Records(t, o, study)[0]
	}
	run(t, func(trial) {})
	rt.Equal(t, "cached, with no change", run(t, func(trial) {}).Cached, true)
	for name, change := range map[string]func(trial){
		"a return":      func(c trial) { c.market.Returns.Set(0, 3, c.market.Returns.At(0, 3)+1e-15) },
		"an exposure":   func(c trial) { c.market.Exposures.Set(1, 1, 0.5) },
		"the exposures": func(c trial) { c.study.Models[0].Exposures = []string{"f1"} },
		"the half-life": func(c trial) { c.study.Models[0].Memory.HalfLife = 31 },
		"the seed":      func(c trial) { c.study.Models[0].Seed = 1 },
		"an option":     func(c trial) { c.study.Models[0].Estimator.Options = risk.Options{"factors": 3} },
		"the selector":  func(c trial) { c.study.Models[0].Selector.Options = risk.Options{"decay": 0.5} },
		"the warm-up":   func(c trial) { c.study.Backtest.Warmup = new(4) },
		"the pace":      func(c trial) { c.study.Backtest.RefitEvery = 2 },
		"the plugin":    func(c trial) { c.provider.fingerprint = "edited" },
		"the build":     func(c trial) { c.o.Build = "next" },
	} {
		rt.Equal(t, "cached, after a change of "+name, run(t, change).Cached, false)
	}
	study := cachedStudy(rt.Draw(1, 60, 12, 2, 1).Panel(t))
	_, err := core.Orchestrator{Provider: newMeter(t), Cache: store}.Run(t.Context(), study)
	rt.Fails(t, err, "needs a Build")
}

func TestAnInterruptedRunDoesOnlyWhatIsMissing(t *testing.T) {
	study, whole := cachedStudy(rt.Draw(2, 60, 12, 2, 1).Panel(t)), newMeter(t)
	study.Models = study.Models[:1]
	want := rt.Records(t, core.Orchestrator{Provider: whole}, study)

	for name, c := range map[string]struct {
		damage func([]byte) []byte
		fits   int64
	}{
		"whole":   {func(b []byte) []byte { return b }, 8 - 5},
		"flipped": {func(b []byte) []byte { b[len(b)/2] ^= 1; return b }, 8},
		"cut":     {func(b []byte) []byte { return b[:len(b)/2] }, 8},
		"emptied": {func([]byte) []byte { return nil }, 8},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			store, provider, saved := newMapStore(), newMeter(t), 0
			store.onPut = func(string) error {
				if saved++; saved == 5 {
					interrupt()
				}
				return nil
			}
			o := core.Orchestrator{Provider: provider, Cache: store, Build: "b", CheckpointInterval: time.Nanosecond}
			_, err := o.Run(ctx, study)
			rt.Fails(t, err, "canceled")

			for _, fits := range []int64{c.fits, c.fits / 8 * 8} { // from a checkpoint, and then from a record
				for key, value := range store.values {
					store.values[key] = c.damage(value)
				}
				provider.fits.Store(0)
				wantSame(t, rt.Records(t, o, study), want)
				rt.Equal(t, "the fits", provider.fits.Load(), fits)
				rt.Equal(t, "the entries", len(store.values), 1)
			}
		})
	}
}

func TestAFullStoreStopsTheRunWithOneError(t *testing.T) {
	store, study := newMapStore(), rt.Study(rt.Draw(2, 60, 12, 2, 1).Panel(t), 4)
	store.onPut = func(string) error {
		if len(store.values) == 2 {
			return syscall.ENOSPC
		}
		return nil
	}
	results, err := core.Orchestrator{Provider: newMeter(t), Cache: store, Build: "b", Workers: 1}.Run(t.Context(), study)
	rt.Equal(t, "the error", err.Error(), syscall.ENOSPC.Error())
	for _, record := range results.Records {
		rt.Equal(t, record.Name+" passes for whole", record.Err == nil, len(record.Periods) == 4)
	}
	rt.Equal(t, "the models that finished", len(results.Summaries), 3)
}

func TestModelsKeepWithinTheMemoryBudget(t *testing.T) {
	study := rt.Study(rt.Draw(2, 60, 12, 2, 1).Panel(t), 4)
	study.Models = study.Models[1:4]
	o := core.Orchestrator{Provider: newMeter(t), Workers: 4, MemoryBudget: 1000}
	_, err := o.Run(t.Context(), study)
	rt.Fails(t, err, `"fa"`, "it needs about", "--memory")

	// The least budget that lets all of them run, to within a half, has no room for two.
	for ; err != nil; _, err = o.Run(t.Context(), study) {
		o.Provider, o.MemoryBudget = newMeter(t), o.MemoryBudget*3/2
	}
	rt.Equal(t, "the models at once", o.Provider.(*meter).mostOpen.Load(), 1)
}

// quickSearch has 127 sets and 7 refits, and an estimator that takes no time.
func quickSearch(t *testing.T) core.Study {
	return searchOf(rt.Draw(3, 60, 24, 7, 1).Panel(t), "ols")
}

func TestASearchTooLargeForTheBudgetRunsInParts(t *testing.T) {
	study, o := quickSearch(t), core.Orchestrator{Provider: newMeter(t), Workers: 1}
	want := rt.Records(t, o, study)
	plan, err := o.Plan(t.Context(), study, 0)
	rt.Check(t, err)
	o.MemoryBudget = plan.Costs[0].Memory - 1
	wantSame(t, rt.Records(t, o, study), want)
}

func TestAnInterruptedSearchGoesOnAsItBegan(t *testing.T) {
	study := quickSearch(t)
	for _, c := range []struct{ first, second, saves int }{{1, 16, 6}, {16, 1, 4 * 7}} {
		ctx, interrupt := context.WithCancel(t.Context())
		store, provider, saved := newMapStore(), newMeter(t), 0
		store.onPut = func(string) error {
			if saved++; saved == c.saves {
				interrupt()
			}
			return nil
		}
		o := core.Orchestrator{Provider: provider, Cache: store, Build: "b", CheckpointInterval: time.Nanosecond}
		o.Workers = c.first
		_, err := o.Run(ctx, study)
		interrupt()
		rt.Fails(t, err, "canceled")
		provider.fits.Store(0)
		o.Workers = c.second
		rt.Records(t, o, study)
		if fits := provider.fits.Load(); fits > 127*7/2 {
			t.Errorf("from %d CPUs to %d, the last refits took %d fits", c.first, c.second, fits)
		}
	}
}

func TestAnEditDuringAWalkStoresNothingMore(t *testing.T) {
	study := cachedStudy(rt.Draw(2, 60, 12, 2, 1).Panel(t))
	study.Models = study.Models[:1]
	for _, interval := range []time.Duration{time.Nanosecond, time.Hour} {
		store, provider := newMapStore(), newMeter(t)
		provider.fingerprint = "first"
		o := core.Orchestrator{Provider: provider, Cache: store, Build: "b", CheckpointInterval: interval}
		o.Progress = func(string, int, int) { provider.fingerprint = "edited" }
		record := rt.Records(t, o, study)[0]
		rt.Equal(t, "the periods", len(record.Periods), 8)
		rt.Fails(t, errors.New(strings.Join(record.Warnings, "\n")), "has changed since this run began")
		rt.Equal(t, "the entries", len(store.values), 0)
	}
}

func TestWarningsComeBeforeTheFirstFit(t *testing.T) {
	provider, study := newMeter(t), cachedStudy(rt.Draw(2, 60, 12, 2, 1).Panel(t))
	study.Panel.Warnings = []string{"mind the gap"}
	var told []any
	rt.Records(t, core.Orchestrator{Provider: provider, Warn: func(warnings []string) {
		told = append(told, warnings, provider.fits.Load())
	}}, study)
	rt.Equal(t, "the warnings, and the fits by then", told, []any{[]string{"mind the gap"}, int64(0)})
}

func TestAWorkerRefusesOtherCodeAndTellsAFailureFromTheRest(t *testing.T) {
	study := cachedStudy(rt.Draw(2, 60, 12, 2, 1).Panel(t))
	study.Models = study.Models[:1]
	bare, err := session.NewLibrary(nosy{})
	rt.Check(t, err)
	edited := newMeter(t)
	edited.fingerprint = "edited"
	for want, cluster := range map[string]*relay{
		"is build old and the run's is b":      {provider: newMeter(t), build: "old"},
		`has no plugin that serves "hfa"`:      {provider: bare, build: "b"},
		`code of "hfa" differs from the run's`: {provider: edited, build: "b"},
	} {
		cluster.mapStore = newMapStore()
		_, err := core.Orchestrator{Provider: newMeter(t), Cluster: cluster, Build: "b"}.Run(t.Context(), study)
		rt.Fails(t, err, want)
		_, refused := errors.AsType[*sweep.Refusal](err)
		rt.Equal(t, "a refusal", refused, true)
	}

	market := rt.Draw(2, 60, 12, 2, 1)
	market.Returns.Set(56, 0, 1e40)
	study.Panel = market.Panel(t)
	study.Panel.Unscreened = true
	cluster := &relay{mapStore: newMapStore(), provider: newMeter(t), build: "b"}
	results, err := core.Orchestrator{Provider: newMeter(t), Cluster: cluster, Build: "b"}.Run(t.Context(), study)
	_, failed := errors.AsType[*sweep.Failure](err)
	rt.Equal(t, "a failure", failed, true)
	rt.Equal(t, "the periods before it", len(results.Records[0].Periods), 5)
	for key := range maps.Keys(cluster.values) {
		rt.Equal(t, "a record of the failed model", strings.HasSuffix(key, ".done"), false)
	}
}
