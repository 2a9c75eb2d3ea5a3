package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/assess"
	"hyfa.dev/hyfa/core/attribution"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/saved"
)

// attributionFlags are those of hyfa risk that concern past return.
type attributionFlags struct {
	studyFlags
	skip        bool
	study, from string
	request     attribution.Request
}

func (f *attributionFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.skip, "no-attribution", false, "show the risk alone, even if the holdings are dated")
	flags.StringVar(&f.study, "study", "", "the study `file` that attribution walks (default the one that made the model)")
	f.addVar(cmd)
	flags.StringVar(&f.from, "from", "", "the first `date` to attribute (default the first that is held)")
	flags.IntVar(&f.request.RefitEvery, "refit-every", 0,
		"the `periods` between attribution's refits (default the study's refit_every, or a month)")
	flags.IntVar(&f.workers, "workers", runtime.GOMAXPROCS(0), "the CPUs for those refits; it changes no result")
}

func (f *attributionFlags) check() (err error) {
	if f.request.RefitEvery < 0 {
		return risk.OptionErrorf("refit_every", "must be at least 1")
	}
	f.request.From, err = optionalDate("from", f.from)
	return err
}

// attribute adds the past return of dated holdings, or a warning that says why it cannot.
func (f *riskFlags) attribute(cmd *cobra.Command, found *report.Risk, files assess.Request) (err error) {
	model, request := found.Model, &f.past.request
	request.Holdings = attribution.Record{PositionFile: files.Holdings, Dating: f.holdings.dating}
	if files.Benchmark != nil {
		request.Benchmark = &attribution.Record{PositionFile: files.Benchmark, Dating: f.benchmark.dating}
	}
	request.To = cmp.Or(files.Date, slices.MaxFunc([]time.Time{model.Date, found.Portfolio.Date}, time.Time.Compare))
	var obstacle string
	switch hasPast := request.Holdings.StartsBy(request.To); {
	case f.past.skip || !hasPast && f.past.study == "" && f.past.from == "":
	case !hasPast:
		obstacle = f.holdings.Path + " has no earlier dates"
	default:
		found.Past, obstacle, err = f.past.walk(cmd, model)
	}
	if obstacle != "" {
		found.Warnings = append(found.Warnings, "no past return is attributed: "+obstacle)
	}
	if err != nil {
		return fmt.Errorf("%w\nThis stopped the attribution of past return; --from starts it later, and --no-attribution "+
			"leaves it out", err)
	}
	return nil
}

// walk attributes by the model's study, or says what prevents that.
func (f *attributionFlags) walk(cmd *cobra.Command, m *saved.Model) (r *attribution.Result, obstacle string, _ error) {
	path, obstacle := f.findStudy(m)
	if obstacle != "" {
		return nil, obstacle, nil
	}
	err := f.run(cmd, path, func(cmd *cobra.Command, _ string, study core.Study, o core.Orchestrator) error {
		state, err := report.ReadState(m.Dir)
		if err != nil {
			return err
		} else if state != nil { // an update's files may hold only the latest rows
			study.Data, _ = state.Archive.Attach(study.Data)
		}
		defer bars.close()
		o.Progress = bars.update
		if r, err = o.Attribute(cmd.Context(), study, m.Name, f.request); errors.Is(err, attribution.ErrNoPeriods) {
			obstacle = err.Error()
			return nil
		}
		if now, _ := study.Model(m.Name); err == nil && now.Estimator.Name != m.Estimator {
			r.Warnings = append(r.Warnings, fmt.Sprintf("the past return is split by %s, as %s now has it, "+
				"but the saved model is by %s", now.Estimator.Name, path, m.Estimator))
		}
		return err
	})
	return r, obstacle, err
}

// findStudy returns the study to walk and adds the variables that it was given, or else says why there is none.
func (f *attributionFlags) findStudy(model *saved.Model) (path, obstacle string) {
	path = cmp.Or(f.study, model.Study.Path)
	if path == "" {
		return "", "that needs the model's study; name it with --study"
	} else if _, err := os.Stat(path); err != nil && f.study == "" {
		return "", "the model's study is no longer at " + path + "; name it with --study"
	}
	// Of two variables with one name the later counts, and the study may no longer have the model's.
	for _, vars := range [][]string{slices.Concat(model.Study.Vars, f.vars), f.vars} {
		_, plugins, err := (&studyFlags{vars: vars}).load(path)
		if err != nil {
			continue
		}
		if f.vars = vars; len(plugins) > 0 && f.study == "" {
			// A model's folder is data, perhaps someone else's, and must not be able to start a program.
			return "", "the model's study runs plugins; to allow that, add --study " + path
		}
		return path, ""
	}
	f.vars = slices.Concat(model.Study.Vars, f.vars)
	return path, "" // running it shows what is wrong
}
