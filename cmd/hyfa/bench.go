package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/bench"
)

func benchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "bench",
		Short:   "Measure hyfa on this machine, which should be otherwise idle",
		Example: "  hyfa bench kernel\n  hyfa bench fit --json > server.json",
	}
	cmd.PersistentFlags().Bool("json", false, "print JSON in place of a table")
	cmd.AddCommand(benchKernelCommand(), benchFitCommand(), benchPaperCommand(), benchTuneCommand(), benchCompareCommand())
	return cmd
}

// measurement makes a command that shows what measure returns, as a table or as JSON.
func measurement[T any](
	cmd *cobra.Command, table func(io.Writer, []T) error, measure func(args []string) ([]T, error),
) *cobra.Command {
	if cmd.Args == nil {
		cmd.Args = cobra.NoArgs
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		results, err := measure(args)
		bars.close()
		if len(results) == 0 {
			return cmp.Or(err, errors.New("there is nothing to measure"))
		}
		// What did finish is still shown.
		if asJSON, _ := cmd.Flags().GetBool("json"); !asJSON {
			return errors.Join(err, table(cmd.OutOrStdout(), results))
		}
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		return errors.Join(err, encoder.Encode(results))
	}
	return cmd
}

// shapeFlags is the flags of a benchmark over shapes and thread counts.
type shapeFlags struct {
	shapes  []string
	threads []int
	samples int
}

func (g *shapeFlags) addFlags(cmd *cobra.Command, shapeHelp string, shapes []string, threads []int, samples int) {
	cmd.Flags().StringSliceVar(&g.shapes, "shape", shapes, shapeHelp)
	cmd.Flags().IntSliceVar(&g.threads, "threads", slices.Compact(threads), "the numbers of threads")
	cmd.Flags().IntVar(&g.samples, "samples", samples, "the timings of which each figure is the median")
}

// sizes checks the flags, and returns each shape's numbers. example shows how many a shape has.
func (g *shapeFlags) sizes(example string) ([][]int, error) {
	if g.samples < 1 {
		return nil, errors.New("--samples must be at least 1")
	}
	for _, threads := range g.threads {
		if threads < 1 || threads > runtime.NumCPU() {
			return nil, fmt.Errorf("--threads must be from 1 to the %d CPUs here, not %d", runtime.NumCPU(), threads)
		}
	}
	sizes := make([][]int, len(g.shapes))
	for i, shape := range g.shapes {
		parts := strings.Split(strings.NewReplacer("×", "x", "X", "x").Replace(shape), "x")
		for _, part := range parts {
			size, err := strconv.Atoi(strings.TrimSpace(part))
			if err != nil || size < 1 || len(parts) != strings.Count(example, "x")+1 {
				return nil, fmt.Errorf("--shape takes sizes such as %s, not %q", example, shape)
			}
			sizes[i] = append(sizes[i], size)
		}
	}
	return sizes, nil
}

func benchTuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tune",
		Short:   "Search for this CPU's best block sizes, and save them for later runs; no result changes",
		Example: "  hyfa bench tune",
	}
	var path string
	cmd.PostRun = func(cmd *cobra.Command, _ []string) { cmd.PrintErrln("Saved as", path+"; delete it to undo") }
	return measurement(cmd, bench.TuneTable, func(_ []string) ([]bench.Tuned, error) {
		const samples = 15
		tuning, outcomes, err := bench.Tune(cmd.Context(), runtime.GOMAXPROCS(0), samples,
			func(done, total int) { bars.update("tune", done, total) })
		if err == nil {
			path, err = bench.SaveTuning(tuning)
		}
		return outcomes, err
	})
}

func benchCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare A.json B.json",
		Short: "Set two saved runs of bench kernel or bench fit side by side",
		Example: "  hyfa bench fit --json > old.json   # and new.json, on the other server\n" +
			"  hyfa bench compare old.json new.json",
		Args: cobra.ExactArgs(2),
	}
	return measurement(cmd, bench.CompareTable, func(paths []string) ([]bench.Comparison, error) {
		matches, unmatched, err := bench.Compare(paths[0], paths[1])
		if unmatched > 0 {
			warn(cmd, "", []string{fmt.Sprintf("%d measurements are in only one of the files", unmatched)})
		}
		return matches, err
	})
}
