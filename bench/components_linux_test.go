package bench_test

import (
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/simulate"
	"hyfa.dev/hyfa/internal/heap"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// BenchmarkComponents walks estimators and selectors through ten days as a library, on one thread: on a small market,
// a usual one, and that with ten times the assets and the periods. It reports CPU time, and the memory beside the data.
func BenchmarkComponents(b *testing.B) {
	const days = 10
	heap.Ease()
	library, err := session.NewLibrary(builtin.Components()...)
	rt.Check(b, err)
	for _, size := range [][2]int{{750, 40}, {750, 400}, {750, 4000}, {7500, 400}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			panel := realisticPanel(b, size[0]+days, size[1])
			schedule := &backtest.Schedule{From: panel.Dates[size[0]], Warmup: new(0)}
			for name := range strings.FieldsSeq("adaptive ffa fa hfa ols pca capm crosssection sample ledoit_wolf " +
				"hfa+greedy hfa+stepwise hfa+exhaustive") {
				if name == "sample" && size[1] > size[0] {
					continue
				}
				estimator, selector, selected := strings.Cut(name, "+")
				model := core.Model{Name: name, Estimator: session.Choice{Name: estimator}}
				if selected {
					model.Selector = &session.Choice{Name: selector}
				}
				study := core.Study{Panel: panel, Models: []core.Model{model}, Backtest: schedule}
				b.Run(name, func(b *testing.B) {
					reportCosts(b, func() {
						_, err := core.Orchestrator{Provider: library, Workers: 1}.Run(b.Context(), study)
						rt.Check(b, err)
					})
				})
			}
		})
	}
}

func realisticPanel(b *testing.B, periods, assets int) *data.Panel {
	market, err := simulate.Realistic(simulate.RealisticSpec{Assets: assets, Periods: periods, Seed: 12})
	rt.Check(b, err)
	panel, err := data.NewPanel(market.Dates, market.Assets, market.Returns)
	rt.Check(b, err)
	rt.Check(b, panel.AddExposures(data.Exposures{
		Name: "styles", Assets: market.Assets, Columns: market.Factors, Values: market.Exposures[0].Values,
	}))
	return panel
}

func reportCosts(b *testing.B, work func()) {
	debug.FreeOSMemory()
	rt.Check(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // resets the peak
	cpu, peak := cpuTime(b), peakMB(b)
	for b.Loop() {
		work()
	}
	b.ReportMetric(1e3*(cpuTime(b)-cpu).Seconds()/float64(b.N), "cpu-ms/op")
	b.ReportMetric(peakMB(b)-peak, "peak-MB")
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	rt.Check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func peakMB(b *testing.B) float64 {
	status, err := os.ReadFile("/proc/self/status")
	rt.Check(b, err)
	kilobytes, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	rt.Check(b, err)
	return kilobytes / 1e3
}
