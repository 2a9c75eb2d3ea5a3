package bench

import (
	"fmt"
	"io"
	"time"

	"hyfa.dev/hyfa/internal/grid"
)

// KernelTable prints kernel results.
func KernelTable(w io.Writer, results []KernelResult) error {
	header := []string{"m × k", "Threads", "GFLOP/s", "Spread", "gonum", "Ratio", "Peak", "Of peak", "Error"}
	title := fmt.Sprintf("S·Bᵀ with %s on %s", results[0].ISA, results[0].CPU)
	return render(w, title, header, results, func(r KernelResult) []any {
		return []any{
			fmt.Sprintf("%d × %d", r.M, r.K), r.Threads, tenths(r.GFLOPS), percent(r.Spread),
			tenths(r.GonumGFLOPS), times(r.GFLOPS / r.GonumGFLOPS),
			tenths(r.PeakGFLOPS), percent(r.GFLOPS / r.PeakGFLOPS), fmt.Sprintf("%.0e", r.MaxError),
		}
	})
}

// FitTable prints fit results.
func FitTable(w io.Writer, results []FitResult) error {
	header := []string{"Job", "n × m × k", "Threads", "Time", "Spread", "As a library", "Iterations", "Log-likelihood"}
	return render(w, "Fits on "+results[0].CPU, header, results, func(r FitResult) []any {
		return []any{
			r.Job, fmt.Sprintf("%d × %d × %d", r.N, r.M, r.K), r.Threads, duration(r.Seconds), percent(r.Spread),
			duration(r.LibrarySeconds), tenths(r.Iterations), fmt.Sprintf("%.3f", r.Loglik),
		}
	})
}

// TuneTable prints the outcome of a search.
func TuneTable(w io.Writer, outcomes []Tuned) error {
	header := []string{"Setting", "Default", "Chosen", "Speed-up", "Spread"}
	return render(w, "Tuning for "+CPU(), header, outcomes, func(t Tuned) []any {
		return []any{t.Setting, t.Default, t.Chosen, fmt.Sprintf("%.2f×", t.Speedup), percent(t.Spread)}
	})
}

// PaperTable prints our results beside the paper's.
func PaperTable(w io.Writer, results []PaperResult) error {
	header := []string{"Model", "Experiment", "δ", "ℓ", "Over seeds", "Paper's ℓ", "Time", "Over FA", "Paper's"}
	title := fmt.Sprintf("The paper's experiments on %s; draws of the data: %d", results[0].CPU, results[0].Seeds)
	return render(w, title, header, results, func(r PaperResult) []any {
		row := []any{
			r.Model, r.Experiment, r.Noise, tenths(r.Loglik), "", tenths(r.PaperLoglik), duration(r.Seconds), "", "",
		}
		if r.Seeds > 1 {
			row[4] = "± " + tenths(r.LoglikDeviation)
		}
		if r.Speedup > 0 {
			row[7], row[8] = times(r.Speedup), times(r.PaperSpeedup)
		}
		return row
	})
}

// CompareTable prints two runs side by side.
func CompareTable(w io.Writer, matches []Comparison) error {
	header := []string{"Work", "Threads", "A", "Spread", "B", "Spread", "B's speed", "A's check", "B's check"}
	title := fmt.Sprintf("A: %q\nB: %q", matches[0].A.CPU, matches[0].B.CPU)
	return render(w, title, header, matches, func(c Comparison) []any {
		return []any{
			c.Work, c.Threads, duration(c.A.Seconds), percent(c.A.Spread), duration(c.B.Seconds), percent(c.B.Spread),
			fmt.Sprintf("%.2f×", c.Speedup), c.A.Check, c.B.Check,
		}
	})
}

// render prints a table whose first column is a label, and whose others are figures.
func render[T any](w io.Writer, title string, header []string, items []T, row func(T) []any) error {
	g := grid.Grid{Title: title, Header: header}
	for _, item := range items {
		var cells []string
		for _, cell := range row(item) {
			cells = append(cells, fmt.Sprint(cell))
		}
		g.Rows = append(g.Rows, cells)
	}
	_, err := fmt.Fprintln(w, g.Figures())
	return err
}

func tenths(v float64) string  { return fmt.Sprintf("%.1f", v) }
func times(v float64) string   { return fmt.Sprintf("%.1f×", v) }
func percent(v float64) string { return fmt.Sprintf("%.0f%%", 100*v) }

// duration keeps three digits.
func duration(seconds float64) string {
	d, unit := time.Duration(seconds*1e9), time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}
