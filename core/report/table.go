package report

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
)

// Longer cells wrap, which keeps a table within about 110 columns.
const (
	widestName  = 28
	widestValue = 72
)

// Table prints a comparison for a terminal: the models, best first, then what each selector chose.
// Warnings and the reasons for failures are left to the caller, as they belong on the standard error.
func Table(w io.Writer, c *core.Comparison) error {
	v := newView(c)
	v.Scores.Title = v.Span
	paragraphs := []string{render(v.Scores, text.AlignRight), strings.Join(append([]string{v.Verdict}, v.Notes...), "\n")}
	for _, shares := range v.Selections {
		paragraphs = append(paragraphs, render(shares, text.AlignRight))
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
	rows := [][]string{{"Estimator", printable(f.Estimator)}}
	if f.Selector != "" {
		selected := cmp.Or(strings.Join(f.Selected, ", "), "nothing")
		rows = append(rows, []string{"Selector", printable(f.Selector + ", which chose " + selected)})
	}
	rows = append(rows, [][]string{
		{"Data", count(len(f.Assets), "asset") + ", " + count(f.Periods, "period") + " to " + data.FormatDate(f.Date)},
		{"Factors", factors},
		{"Log-likelihood", fixed(f.Loglik, 4) + " a period, in sample"},
		{"Iterations", strconv.Itoa(f.Iterations) + ", " + convergence},
		{"Time", duration(f.Seconds)},
	}...)
	return writeParagraphs(w, render(grid{Header: []string{"Model", printable(f.Name)}, Rows: rows}, text.AlignLeft))
}

// render draws a grid below its title, with every column but the first aligned as given.
func render(g grid, align text.Align) string {
	if len(g.Rows) == 0 {
		return g.Title
	}
	t := table.NewWriter()
	t.SetStyle(table.StyleRounded)
	t.Style().Format.Header = text.FormatDefault
	columns := []table.ColumnConfig{{Number: 1, Align: text.AlignLeft, WidthMax: widestName}}
	for number := 2; number <= len(g.Header); number++ {
		columns = append(columns, table.ColumnConfig{
			Number: number, Align: align, AlignHeader: align, WidthMax: widestValue, WidthMaxEnforcer: text.WrapSoft,
		})
	}
	t.SetColumnConfigs(columns)
	t.AppendHeader(tableRow(g.Header))
	for _, cells := range g.Rows {
		t.AppendRow(tableRow(cells))
	}
	return strings.TrimPrefix(g.Title+"\n"+t.Render(), "\n")
}

func tableRow(cells []string) table.Row {
	row := make(table.Row, len(cells))
	for i, cell := range cells {
		row[i] = cell
	}
	return row
}

func writeParagraphs(w io.Writer, paragraphs ...string) error {
	paragraphs = slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
	_, err := io.WriteString(w, strings.Join(paragraphs, "\n\n")+"\n")
	return err
}
