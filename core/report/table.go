package report

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/internal/grid"
)

// Table prints results for a terminal: the models, best first, what selectors chose, the sweeps, and the other jobs.
// Warnings and the reasons for failures are left to the caller, as they belong on the standard error.
func Table(w io.Writer, c *core.Results) error {
	var paragraphs []string
	if len(c.Records) > 0 {
		v := newView(c)
		v.Scores.Title = v.Span
		paragraphs = append(paragraphs, v.Scores.Figures(), strings.Join(slices.Concat(v.Verdict, v.Notes), "\n"))
		for _, shares := range v.Selections {
			paragraphs = append(paragraphs, shares.Figures())
		}
	}
	sweeps, more := shownSweeps(c.Sweeps())
	for _, s := range sweeps {
		paragraphs = append(paragraphs, s.paragraphs()...)
	}
	paragraphs = append(paragraphs, more)
	for _, job := range finishedJobs(c) {
		paragraphs = append(paragraphs, job.paragraphs()...)
	}
	return writeParagraphs(w, paragraphs...)
}

// FitTable prints the main facts of a fitted model for a terminal.
func FitTable(w io.Writer, f *core.Fitted) error {
	factors := strconv.Itoa(len(f.Model.Factors))
	if f.Model.Covariance != nil {
		factors = "none: a full covariance"
	}
	convergence := "converged"
	if !f.Converged {
		convergence = "not converged"
	}
	rows := [][]string{{"Estimator", f.Estimator}}
	if f.Selector != "" {
		selected := cmp.Or(strings.Join(f.Selected, ", "), "nothing")
		rows = append(rows, []string{"Selector", f.Selector + ", which chose " + selected})
	}
	rows = append(rows, [][]string{
		{"Data", count(len(f.Assets), "asset") + ", " + count(f.Periods, "period") + " to " + data.FormatDate(f.Date)},
		{"Factors", factors},
		{"Log-likelihood", fixed(f.Loglik, 4) + " a period, in sample"},
		{"Iterations", strconv.Itoa(f.Iterations) + ", " + convergence},
		{"Time", duration(f.Seconds)},
	}...)
	return writeParagraphs(w, grid.Grid{Header: []string{"Model", f.Name}, Rows: rows}.Words())
}

// writeParagraphs leaves out the empty ones, and spells the page's minus signs so that a spreadsheet can read them.
func writeParagraphs(w io.Writer, paragraphs ...string) error {
	paragraphs = slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
	_, err := io.WriteString(w, strings.ReplaceAll(strings.Join(paragraphs, "\n\n"), "−", "-")+"\n")
	return err
}

// drawn returns a page's table for a terminal, without its drawings.
func drawn(t page.Table) string {
	if len(t.Rows) == 0 {
		return ""
	}
	g := grid.Grid{Title: grid.Printable(t.Title), Rows: make([][]string, len(t.Rows))}
	for j, column := range t.Columns {
		if column.Kind == page.Drawing {
			continue
		}
		g.Header = append(g.Header, column.Title)
		for i, row := range t.Rows {
			g.Rows[i] = append(g.Rows[i], row[j].Text)
		}
	}
	return g.Figures()
}
