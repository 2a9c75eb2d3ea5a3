package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"hyfa.dev/hyfa/core/attribution"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/report/page"
)

// pastBookNames are in the order of [attribution.Result.Books].
var pastBookNames = []string{"portfolio", "active"}

// pastBreakdowns splits the past return, if there is one.
func (r Risk) pastBreakdowns() breakdowns {
	if r.Past == nil {
		return breakdowns{}
	}
	factors := r.pastByFactor(len(r.Past.Dates) - 1)
	return breakdowns{factorGroups: pastByGroup(factors), factors: factors, assets: r.pastByAsset()}
}

func pastByGroup(factors breakdown) breakdown {
	return factors.grouped(pastFactorGroupsTable, "Return by group of factors")
}

// pastByFactor splits the return up to one of the dates.
func (r Risk) pastByFactor(period int) breakdown {
	books := r.Past.Books()
	b := breakdown{table: pastFactorsTable, title: "Return by factor", labels: []string{"factor", "group"}}
	b.measures = []measure{
		{"portfolio_exposure", "Mean exposure", asExposure}, {"portfolio_return", "Return", asContribution},
		{"active_exposure", "Active exposure", asExposure}, {"active_return", "Active return", asContribution},
	}[:2*len(books)]
	add := func(name, group string, pinned bool, of func(*attribution.Book, attribution.Parts) (float64, float64)) {
		line := breakdownLine{labels: []string{name, group}, pinned: pinned}
		for _, book := range books {
			exposure, part := of(book, book.Path[period])
			line.values = append(line.values, exposure, part)
		}
		b.lines = append(b.lines, line)
	}
	for j, f := range r.Past.Factors {
		add(f.Name, f.Group, false, func(book *attribution.Book, p attribution.Parts) (float64, float64) {
			if j >= len(p.Factors) {
				return book.Exposures[j], 0
			}
			return book.Exposures[j], p.Factors[j]
		})
	}
	add(specificLabel, specificLabel, true, func(_ *attribution.Book, p attribution.Parts) (float64, float64) {
		return math.NaN(), p.Specific
	})
	if slices.ContainsFunc(books, func(book *attribution.Book) bool { return book.Last().Uncovered != 0 }) {
		add(uncoveredLabel, uncoveredLabel, true, func(_ *attribution.Book, p attribution.Parts) (float64, float64) {
			return math.NaN(), p.Uncovered
		})
	}
	return b
}

func (r Risk) pastByAsset() breakdown {
	b := breakdown{table: pastAssetsTable, title: "Return by asset, ranked by stock picking", labels: []string{"asset"}}
	b.measures = []measure{
		{"portfolio_weight", "Mean weight", asWeight}, {"portfolio_return", "Return", asWeight},
		{"portfolio_specific", "Specific", asContribution},
		{"active_weight", "Active weight", asWeight}, {"active_return", "Active return", asWeight},
		{"active_specific", "Active specific", asContribution},
	}[:3*len(r.Past.Books())]
	for i, name := range r.Past.Assets {
		line := breakdownLine{labels: []string{name}}
		for _, book := range r.Past.Books() {
			line.values = append(line.values, book.Weights[i], book.ByAsset[i], book.Picks[i])
		}
		if slices.ContainsFunc(line.values, func(x float64) bool { return x != 0 }) {
			b.lines = append(b.lines, line)
		}
	}
	return b
}

// pathFile has each factor's part of the return up to each date.
func (r Risk) pathFile(format output.Format) output.File {
	columns := []output.Column{output.Date("date"), output.Text("factor"), output.Text("group")}
	for k := range r.Past.Books() {
		columns = append(columns, output.Float(pastBookNames[k]+"_return"))
	}
	return format.Table(pastPathTable, columns, func(yield func([]any) bool) {
		for t, date := range r.Past.Dates {
			for _, line := range r.pastByFactor(t).lines {
				row := []any{date, line.labels[0], line.labels[1]}
				for k := range r.Past.Books() {
					row = append(row, line.values[2*k+1])
				}
				if !yield(row) {
					return
				}
			}
		}
	})
}

func (r Risk) pastJSON() object {
	p, parts := r.Past, r.pastBreakdowns()
	if p == nil {
		return nil
	}
	past := object{
		"from": data.FormatDate(p.Dates[0]), "to": data.FormatDate(p.Dates[len(p.Dates)-1]), "periods": len(p.Dates),
		"dated": p.Holdings.Dating, "refit_every": p.RefitEvery,
		"factor_groups": parts.factorGroups.objects(), "factors": parts.factors.objects(), "assets": parts.assets.objects(),
	}
	for k, book := range p.Books() {
		last := book.Last()
		past[pastBookNames[k]] = object{
			"return": number(last.Return), "factors": number(factorsPart(last)),
			"specific": number(last.Specific), "uncovered": number(last.Uncovered),
		}
	}
	if p.Active != nil {
		past["benchmark"] = object{
			"return": number(p.Portfolio.Last().Return - p.Active.Last().Return), "dated": p.Benchmark.Dating,
		}
	}
	return past
}

func factorsPart(p attribution.Parts) (sum float64) {
	for _, part := range p.Factors {
		sum += part
	}
	return sum
}

// pastStory says what was earned, and why.
func (r Risk) pastStory() string {
	p := r.Past
	last := p.Portfolio.Last()
	story := "From " + data.FormatDate(p.Dates[0]) + " to " + data.FormatDate(p.Dates[len(p.Dates)-1]) +
		" the portfolio returned " + inPercent(last.Return)
	if p.Active != nil {
		story += ", and the benchmark " + inPercent(last.Return-p.Active.Last().Return) + ".\nOf the difference"
		last = p.Active.Last()
	} else {
		story += ".\nOf that"
	}
	return story + ", factors gave " + inPercent(factorsPart(last)) + " and stock picking " +
		inPercent(last.Specific) + "."
}

func (r Risk) pastMethod() string {
	dating := "stand at the close of their date"
	if r.Past.Holdings.Dating == attribution.FirstHeld {
		dating = "earn the return of their own date"
	}
	pace := "before each period"
	if every := r.Past.RefitEvery; every > 1 {
		pace = "every " + strconv.Itoa(every) + " periods"
	}
	return "Holdings " + dating + ", and then drift. The model is refitted " + pace + ", on earlier data."
}

// pastChart follows the active return if there is one, and otherwise the portfolio's.
func (r Risk) pastChart() page.Lines {
	book := len(r.Past.Books()) - 1
	chart := page.Lines{
		Title: "Cumulative " + pastBookNames[book] + " return and its parts, in percent",
		Dates: r.Past.Dates, Rules: []float64{0}, Series: []page.Series{{Name: "Total", Ink: 1}},
	}
	for t, parts := range r.Past.Books()[book].Path {
		chart.Series[0].Values = append(chart.Series[0].Values, 100*parts.Return)
		for i, line := range pastByGroup(r.pastByFactor(t)).lines {
			if t == 0 {
				chart.Series = append(chart.Series, page.Series{Name: line.labels[0]})
			}
			chart.Series[1+i].Values = append(chart.Series[1+i].Values, 100*line.values[book])
		}
	}
	parts := chart.Series[1:]
	size := func(s page.Series) float64 { return math.Abs(s.Values[len(s.Values)-1]) }
	slices.SortStableFunc(parts, func(a, b page.Series) int { return cmp.Compare(size(b), size(a)) })
	for i := range parts[:min(len(parts), page.Inks-1)] {
		parts[i].Ink = page.Ink(2 + i)
	}
	return chart
}
