package main

import (
	"context"
	"errors"
	"runtime"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/bench"
	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/session"
)

// withBuiltins calls use with an orchestrator over the built-in plugins, limited to the given threads.
func withBuiltins(ctx context.Context, threads int, use func(core.Orchestrator) error) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	plugins, err := startPlugins(ctx, nil)
	if err != nil {
		return err
	}
	defer plugins.Close()
	return use(core.Orchestrator{Provider: plugins, Workers: threads, Tuning: bench.SavedTuning()})
}

func benchFitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit",
		Short: "Time cold fits and walk-forward days, through plugins and as a library",
		Long: `Time fits on simulated data, through plugins and as a library. The jobs are:

cold    one ffa fit from a cold start, with equal weights
day     one walk-forward day of ffa, with a half-life of 60
greedy  one such day of greedy hfa, with ten candidates`,
		Example: "  hyfa bench fit\n  hyfa bench fit --job cold,day --shape 2500x5000x40 --threads 1,2",
	}
	var g shapeFlags
	g.addFlags(cmd, "the shapes, as periods x assets x factors", []string{"1250x300x15", "1000x1000x13"},
		[]int{runtime.GOMAXPROCS(0)}, 5)
	jobs := cmd.Flags().StringSlice("job", bench.Jobs, "the jobs")
	return measurement(cmd, bench.FitTable, func(_ []string) (results []bench.FitResult, _ error) {
		sizes, sizesErr := g.sizes("1000x500x13")
		library, err := session.NewLibrary(builtin.Components()...)
		err = errors.Join(sizesErr, err)
		all := func(o core.Orchestrator) error {
			b := bench.FitBench{Plugins: o, Library: o, Samples: g.samples}
			b.Library.Provider = library
			for _, size := range sizes {
				for _, job := range *jobs {
					bars.update("fit", len(results), len(sizes)*len(*jobs)*len(g.threads))
					result, err := b.Fit(cmd.Context(), job, bench.Shape{Periods: size[0], Assets: size[1], Factors: size[2]})
					if err != nil {
						return err
					}
					results = append(results, result)
				}
			}
			return nil
		}
		for i := 0; i < len(g.threads) && err == nil; i++ {
			err = withBuiltins(cmd.Context(), g.threads[i], all)
		}
		return results, err
	})
}

func benchPaperCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "paper",
		Short:   "Run the paper's synthetic experiments, and print its figures beside ours",
		Example: "  hyfa bench paper\n  hyfa bench paper --experiment 3 --noise 3,5,10 --seeds 6",
	}
	experiments := cmd.Flags().IntSlice("experiment", []int{1, 2, 3}, "the experiments")
	noises := cmd.Flags().Float64Slice("noise", []float64{5},
		"the sizes δ of the noise: 5, 10 or, except in experiment 1, 3")
	seeds := cmd.Flags().Int("seeds", 1, "the draws of the data to average over; one moves a level by up to 60")
	return measurement(cmd, bench.PaperTable, func(_ []string) (results []bench.PaperResult, _ error) {
		if *seeds < 1 {
			return nil, errors.New("--seeds must be at least 1")
		}
		err := withBuiltins(cmd.Context(), runtime.GOMAXPROCS(0), func(o core.Orchestrator) error {
			o.Progress = bars.update
			for _, experiment := range *experiments {
				for _, noise := range *noises {
					if experiment == 1 && noise == 3 && len(*experiments)*len(*noises) > 1 {
						continue // the one pair that the paper lacks
					}
					rows, err := bench.Paper(cmd.Context(), o, experiment, noise, *seeds)
					if results = append(results, rows...); err != nil {
						return err
					}
				}
			}
			return nil
		})
		return results, err
	})
}
