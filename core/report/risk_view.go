package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hyfa.dev/hyfa/core/assess"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/internal/grid"
)

// WriteTables prints the risk for a terminal. Warnings are left to the caller.
func (r Risk) WriteTables(w io.Writer) error {
	const most = 10
	summary := r.summary()
	summary.Title = r.subject()
	paragraphs := []string{drawn(summary) + "\n" + strings.Join(r.notes(), "\n")}
	for _, b := range append(r.breakdowns().all(), r.uncovered()) {
		paragraphs = append(paragraphs, drawn(b.short(most)))
	}
	if r.Past != nil {
		paragraphs = append(paragraphs, r.pastStory()+"\n"+r.pastMethod())
	}
	for _, b := range r.pastBreakdowns().all() {
		paragraphs = append(paragraphs, drawn(b.short(most)))
	}
	return writeParagraphs(w, paragraphs...)
}

func (r Risk) writePage(w io.Writer) error {
	const most = 20
	tables := func(title, note string, parts ...breakdown) page.Section {
		s := page.Section{Title: title}
		for _, b := range parts {
			if len(b.lines) > 0 {
				s.Add(b.short(most))
			}
		}
		if s.Blocks != nil && note != "" {
			s.Add(page.Note(note))
		}
		return s
	}
	const addUp = "Each line's risk is its contribution to annual volatility, so the lines add up. A hedge's is negative."
	summary, warnings, parts := page.Section{Title: "Risk"}, page.Section{Title: "Warnings"}, r.breakdowns()
	summary.Add(page.Headline(r.headline()), r.tiles(), r.summary(), page.Note(strings.Join(r.notes(), " ")))
	if all := r.AllWarnings(); len(all) > 0 {
		warnings.Add(page.List(all))
	}
	past := tables("Past return", "", r.pastBreakdowns().all()...)
	if r.Past != nil {
		method := page.Note(r.pastMethod() + " Specific return is stock picking.")
		past.Blocks = append([]page.Block{page.Text(r.pastStory()), r.pastChart(), method}, past.Blocks...)
	}
	return page.Page{
		Title: "Portfolio risk", Subtitle: r.subject(),
		Footer: "Made by hyfa " + version() + ". The figures are in " + riskDescription + " and the tables beside it.",
		Sections: []page.Section{
			summary, warnings, tables("Uncovered", "", r.uncovered()),
			tables("Factors", addUp, parts.factorGroups, parts.factors), tables("Holdings", addUp, parts.groups, parts.assets),
			past,
		},
	}.Write(w)
}

func (r Risk) subject() string {
	name := func(b *assess.Book) string {
		if b.Date.IsZero() {
			return filepath.Base(b.Path)
		}
		return filepath.Base(b.Path) + " of " + data.FormatDate(b.Date)
	}
	subject := name(r.Portfolio)
	if r.Benchmark != nil {
		subject += " against " + name(r.Benchmark)
	}
	return subject + ", by model " + quoted(r.Model.Name) + " of " + data.FormatDate(r.Model.Date)
}

func (r Risk) headline() string {
	headline := "The portfolio's volatility is " + percent(r.Portfolio.Volatility, 1) + " a year"
	if r.Active != nil {
		headline += ", and its tracking error " + percent(r.Active.Volatility, 1)
	}
	if weight := r.Portfolio.Uncovered.Gross(); weight > 0 {
		headline += ", without the " + inPercent(weight) + " that the model does not cover"
	}
	return headline + "."
}

func (r Risk) tiles() page.Tiles {
	p := r.Portfolio
	tail := p.Losses[len(p.Losses)-1]
	tiles := page.Tiles{
		{Figure: figure(p.Beta, 2), Label: "Beta to " + r.reference()},
		{Figure: inPercent(tail.ValueAtRisk), Label: level(tail) + " value at risk, over " + r.horizon()},
		{Figure: inPercent(tail.ExpectedShortfall), Label: level(tail) + " expected shortfall, over " + r.horizon()},
	}
	if r.Scenario != nil {
		tiles = append(tiles, page.Tile{Figure: inPercent(p.Shocked.Together), Label: "Loss under the shock"})
	}
	if weight := p.Uncovered.Gross(); weight > 0 {
		tiles = append(tiles, page.Tile{Figure: inPercent(weight), Label: "Not covered", Tone: page.High})
	}
	return tiles
}

func level(l assess.Loss) string { return fmt.Sprintf("%.6g%%", 100*l.Confidence) }

func (r Risk) horizon() string {
	return count(r.Tails.Horizon, backtest.Horizons(r.Model.PeriodsPerYear)[0].Name)
}

func (r Risk) reference() string {
	if r.Benchmark == nil {
		return "the equally weighted market"
	}
	return "the benchmark"
}

// summary has a column for each book. A row that no book has a figure for is left out.
func (r Risk) summary() page.Table {
	t := page.Table{Columns: page.Columns(page.Words, "")}
	for k := range r.Books() {
		t.Columns = append(t.Columns, page.Column{Title: capitalised(bookNames[k])})
	}
	row := func(label string, of func(*assess.Book) string) {
		cells := []string{label}
		for _, b := range r.Books() {
			cells = append(cells, of(b))
		}
		if slices.ContainsFunc(cells[1:], func(cell string) bool { return cell != missing }) {
			t.Rows = append(t.Rows, page.Cells(cells...))
		}
	}
	share := func(label string, of func(*assess.Book) float64) {
		row(label, func(b *assess.Book) string { return inPercent(of(b)) })
	}
	share("Volatility a year", func(b *assess.Book) float64 { return b.Volatility })
	share("Of which from factors", func(b *assess.Book) float64 { return b.Volatility - b.Specific })
	share("Of which specific", func(b *assess.Book) float64 { return b.Specific })
	share("From crowded factors", r.InCrowded)
	row("Beta", func(b *assess.Book) string { return figure(b.Beta, 3) })
	for i, l := range r.Portfolio.Losses {
		share(level(l)+" value at risk", func(b *assess.Book) float64 { return b.Losses[i].ValueAtRisk })
		share(level(l)+" expected shortfall", func(b *assess.Book) float64 { return b.Losses[i].ExpectedShortfall })
	}
	if r.Scenario != nil {
		share("Shock loss, all moving", func(b *assess.Book) float64 { return b.Shocked.Together })
		share("Shock loss, alone", func(b *assess.Book) float64 { return b.Shocked.Alone })
	}
	share("Long", func(b *assess.Book) float64 { long, _ := b.Sides(); return long })
	share("Short", func(b *assess.Book) float64 { _, short := b.Sides(); return short })
	share("Cash", r.cash)
	share("Uncovered", func(b *assess.Book) float64 { return b.Uncovered.Gross() })
	row("Names covered", func(b *assess.Book) string { return strconv.Itoa(b.Names()) })
	return t
}

// notes say what the summary assumes.
func (r Risk) notes() []string {
	distribution := "a normal distribution"
	if d := r.Tails.Distribution; !d.IsNormal() {
		distribution = fmt.Sprintf("Student's t with %g degrees of freedom", float64(d))
	}
	notes := []string{
		"Beta is to " + r.reference() + ".",
		"Value at risk and shortfall are losses over " + r.horizon() + ", by " + distribution + ".",
	}
	if notes = append(notes, r.crowdingNotes()...); r.Scenario == nil {
		return notes
	}
	var shocks []string
	for _, s := range r.Scenario.Shocks {
		shocks = append(shocks, grid.Printable(s.Name)+" "+inPercent(s.Return)+" ("+figure(s.Deviations, 1)+" sd)")
	}
	return append(notes, "The shock is "+strings.Join(shocks, ", ")+", over "+r.horizon()+".",
		`"All moving" lets everything else move with it, as the model expects.`)
}

func (r Risk) crowdingNotes() []string {
	switch {
	case r.Crowded == nil:
		return nil
	case len(r.Crowded) == 0:
		return []string{"None of the model's factors is seen to be crowded."}
	}
	return []string{"The crowded factors are: " + grid.Printable(strings.Join(r.Crowded, ", ")) + "."}
}
