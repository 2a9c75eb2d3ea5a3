package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/bench"
	"hyfa.dev/hyfa/core/kernel"
)

func benchKernelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "kernel",
		Short:   "Time S·Bᵀ beside gonum and the CPU's measured peak",
		Example: "  hyfa bench kernel\n  hyfa bench kernel --shape 3000x40,5000x20 --threads 1,2 --json",
	}
	var g shapeFlags
	g.addFlags(cmd, "the shapes, as assets x factors", []string{"500x10", "500x13", "1000x13"},
		[]int{1, runtime.GOMAXPROCS(0)}, 11)
	isaName := cmd.Flags().String("isa", kernel.Best().String(), "the instruction set: portable, avx2, avx512 or neon")
	return measurement(cmd, bench.KernelTable, func(_ []string) (results []bench.KernelResult, _ error) {
		isa, err := kernel.ParseISA(*isaName)
		if err != nil {
			return nil, err
		}
		sizes, err := g.sizes("500x13")
		for _, threads := range g.threads {
			config := kernel.Config{ISA: isa, Threads: threads, Tuning: bench.SavedTuning()}
			for _, size := range sizes {
				bars.update("kernel", len(results), len(sizes)*len(g.threads))
				result, err := bench.Kernel(cmd.Context(), config, size[0], size[1], g.samples)
				if err != nil {
					return results, err
				}
				results = append(results, result)
			}
		}
		return results, err
	})
}
