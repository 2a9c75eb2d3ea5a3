package report

import (
	"cmp"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/assess"
	"hyfa.dev/hyfa/core/saved"
)

// breakdowns are the ways in which one figure is split. Any may have no lines.
type breakdowns struct{ factorGroups, factors, groups, assets breakdown }

func (b breakdowns) all() []breakdown {
	return []breakdown{b.factorGroups, b.factors, b.groups, b.assets}
}

// breakdowns splits the volatility.
func (r Risk) breakdowns() breakdowns {
	b := breakdowns{factors: r.byFactor(), assets: r.byAsset()}
	b.factorGroups = b.factors.grouped(riskFactorGroupsTable, "Risk by group of factors")
	if r.Groups != nil {
		b.groups = b.assets.grouped(riskGroupsTable, "Risk by group of assets")
	}
	return b
}

// measures returns each book's size, which is its weight or its exposure, and its contribution to risk.
func (r Risk) measures(size string, kind measureKind) []measure {
	return []measure{
		{"portfolio_" + size, capitalised(size), kind}, {"portfolio_risk", "Risk", asContribution},
		{"benchmark_" + size, "", kind}, {"benchmark_risk", "", asContribution},
		{"active_" + size, "Active " + size, kind}, {"active_risk", "Active risk", asContribution},
	}[:2*len(r.Books())]
}

// ofBooks returns the figures for such measures.
func (r Risk) ofBooks(of func(*assess.Book) (size, risk float64)) (values []float64) {
	for _, b := range r.Books() {
		size, risk := of(b)
		values = append(values, size, risk)
	}
	return values
}

func (r Risk) byFactor() breakdown {
	m := r.Model
	b := breakdown{
		table: riskFactorsTable, title: "Risk by factor",
		labels: []string{"factor", "group"}, measures: r.measures("exposure", asExposure),
	}
	if m.Covariance != nil {
		return b
	}
	for j, name := range m.Factors {
		b.lines = append(b.lines, breakdownLine{
			labels: []string{name, cmp.Or(m.FactorGroups[name], saved.OtherGroup)},
			values: r.ofBooks(func(b *assess.Book) (float64, float64) { return b.Exposures[j], b.ByFactor[j] }),
		})
	}
	b.lines = append(b.lines, breakdownLine{
		labels: []string{specificLabel, specificLabel}, pinned: true,
		values: r.ofBooks(func(b *assess.Book) (float64, float64) { return math.NaN(), b.Specific }),
	})
	if r.Scenario != nil {
		b.measures = append(b.measures, measure{"shock_return", "", asRate})
		for j, move := range append(slices.Clone(r.Scenario.Moves), math.NaN()) {
			b.lines[j].values = append(b.lines[j].values, move)
		}
	}
	return b
}

// byAsset has the assets that either side holds, covered or not.
func (r Risk) byAsset() breakdown {
	b := breakdown{
		table: riskAssetsTable, title: "Risk by asset",
		labels: []string{"asset", "group"}, measures: r.measures("weight", asWeight),
	}
	for k := range r.Books() {
		b.measures = append(b.measures, measure{bookNames[k] + "_marginal", "", asRate})
	}
	for i, name := range r.Model.Names {
		if !slices.ContainsFunc(r.Books(), func(b *assess.Book) bool { return b.Weights[i] != 0 }) {
			continue
		}
		line := breakdownLine{
			labels: []string{name, ""},
			values: r.ofBooks(func(b *assess.Book) (float64, float64) { return b.Weights[i], b.ByAsset[i] }),
		}
		if r.Groups != nil {
			line.labels[1] = r.Groups[i]
		}
		for _, book := range r.Books() {
			line.values = append(line.values, book.Marginals[i])
		}
		b.lines = append(b.lines, line)
	}
	b.lines = append(b.lines, r.uncoveredLines(len(b.measures))...)
	return b
}

// uncoveredLines have weights, and no other figures.
func (r Risk) uncoveredLines(measures int) (lines []breakdownLine) {
	places := map[string]int{}
	for k, book := range r.Books() {
		for i, name := range book.Uncovered.Assets {
			if _, listed := places[name]; !listed {
				values := r.ofBooks(func(*assess.Book) (float64, float64) { return 0, math.NaN() })
				values = append(values, slices.Repeat([]float64{math.NaN()}, measures-len(values))...)
				places[name] = len(lines)
				lines = append(lines, breakdownLine{labels: []string{name, uncoveredLabel}, values: values})
			}
			lines[places[name]].values[2*k] = book.Uncovered.Values[i]
		}
	}
	return lines
}

// uncovered ranks the uncovered assets by their weights.
func (r Risk) uncovered() breakdown {
	b := breakdown{title: "Not covered by the model, and so not in its risk", labels: []string{"asset"}}
	b.measures = r.measures("weight", asContribution)
	for j := 1; j < len(b.measures); j += 2 {
		b.measures[j].title = ""
	}
	if r.Benchmark != nil {
		b.measures[2].title = "Benchmark weight"
	}
	for _, line := range r.uncoveredLines(len(b.measures)) {
		b.lines = append(b.lines, breakdownLine{labels: line.labels[:1], values: line.values})
	}
	return b
}
