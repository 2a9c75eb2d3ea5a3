package report

import (
	"cmp"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/report/page"
)

// breakdown splits risk or return into lines that add up. It is shown whole in files, and in short to a reader.
type breakdown struct {
	table, title string
	labels       []string // the names of the columns of words
	measures     []measure
	lines        []breakdownLine
}

// measure is a column of figures.
type measure struct {
	name  string // in files
	title string // for a reader; empty if it is not shown
	kind  measureKind
}

type measureKind int

const (
	asExposure     measureKind = iota // a plain number
	asRate                            // a percentage
	asWeight                          // a percentage that adds up
	asContribution                    // the same, by which lines are ranked; the page draws the last
)

func (m measure) adds() bool { return m.kind >= asWeight }

func (m measure) show(x float64) string {
	switch {
	case math.IsNaN(x):
		return ""
	case m.kind == asExposure && math.Abs(x) < 0.01 && math.Abs(x) > 1e-5: // as those to statistical factors are
		return figure(x, 5)
	case m.kind == asExposure:
		return figure(x, 3)
	}
	return inPercent(x)
}

type breakdownLine struct {
	labels []string
	values []float64 // NaN where a measure does not apply
	pinned bool      // it is always shown, after the others
	isSum  bool      // of other lines, which its drawing would dwarf
}

// The labels of the lines that are no factor or group.
const (
	specificLabel  = "(specific)"
	uncoveredLabel = "(uncovered)"
)

// sum returns a line with the totals of the measures that add up.
func (b breakdown) sum(label string, lines []breakdownLine) breakdownLine {
	total := breakdownLine{labels: make([]string, len(b.labels)), isSum: true}
	total.labels[0], total.values = label, slices.Repeat([]float64{math.NaN()}, len(b.measures))
	for _, line := range lines {
		for j, x := range line.values {
			if b.measures[j].adds() && !math.IsNaN(x) {
				total.values[j] = orZero(total.values[j]) + x
			}
		}
	}
	return total
}

func orZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

// grouped adds up the lines that have the same second label.
func (b breakdown) grouped(table, title string) breakdown {
	g := breakdown{table: table, title: title, labels: b.labels[1:]}
	g.measures = slices.DeleteFunc(slices.Clone(b.measures), func(m measure) bool { return !m.adds() })
	var names []string
	members := map[string][]breakdownLine{}
	for _, line := range b.lines {
		if members[line.labels[1]] == nil {
			names = append(names, line.labels[1])
		}
		members[line.labels[1]] = append(members[line.labels[1]], line)
	}
	for _, name := range names {
		line := breakdownLine{labels: []string{name}, pinned: members[name][0].pinned || name == uncoveredLabel}
		for j, x := range b.sum(name, members[name]).values {
			if b.measures[j].adds() {
				line.values = append(line.values, x)
			}
		}
		g.lines = append(g.lines, line)
	}
	return g
}

func (b breakdown) columns() (columns []output.Column) {
	for _, label := range b.labels {
		columns = append(columns, output.Text(label))
	}
	for _, m := range b.measures {
		columns = append(columns, output.Float(m.name))
	}
	return columns
}

func (l breakdownLine) cells() (cells []any) {
	for _, label := range l.labels {
		cells = append(cells, label)
	}
	for _, x := range l.values {
		cells = append(cells, x+0) // which makes −0 plain
	}
	return cells
}

func (b breakdown) file(format output.Format) output.File {
	return format.Table(b.table, b.columns(), func(yield func([]any) bool) {
		for _, line := range b.lines {
			if !yield(line.cells()) {
				return
			}
		}
	})
}

// objects returns the file's rows, for JSON.
func (b breakdown) objects() []object {
	objects, columns := []object{}, b.columns()
	for _, line := range b.lines {
		o := object{}
		for j, cell := range line.cells() {
			if x, isFigure := cell.(float64); isFigure {
				cell = number(x)
			}
			o[columns[j].Name] = cell
		}
		objects = append(objects, o)
	}
	return objects
}

// ranks returns the contributions that are shown.
func (b breakdown) ranks() (ranks []int) {
	for j, m := range b.measures {
		if m.kind == asContribution && m.title != "" {
			ranks = append(ranks, j)
		}
	}
	return ranks
}

// leading returns the lines that are largest in any contribution, the sum of the others and then the pinned ones.
func (b breakdown) leading(most int) []breakdownLine {
	lines := slices.DeleteFunc(slices.Clone(b.lines), func(l breakdownLine) bool { return l.pinned })
	pinned := slices.DeleteFunc(slices.Clone(b.lines), func(l breakdownLine) bool { return !l.pinned })
	ranks, gross := b.ranks(), make([]float64, len(b.measures))
	for _, line := range b.lines {
		for _, j := range ranks {
			gross[j] += math.Abs(orZero(line.values[j]))
		}
	}
	share := func(line breakdownLine) (largest float64) {
		for _, j := range ranks {
			largest = max(largest, orZero(math.Abs(line.values[j])/gross[j]))
		}
		return largest
	}
	slices.SortStableFunc(lines, func(x, y breakdownLine) int { return cmp.Compare(share(y), share(x)) })
	if len(lines) > most+1 {
		lines = append(lines[:most], b.sum(count(len(lines)-most, "other"), lines[most:]))
	}
	return append(lines, pinned...)
}

// short returns a table of the leading lines and the total, which has no rows if there are no lines.
func (b breakdown) short(most int) page.Table {
	t := page.Table{Title: b.title}
	if len(b.lines) == 0 {
		return t
	}
	labels := 1
	if slices.ContainsFunc(b.lines, func(l breakdownLine) bool { return l.labels[len(l.labels)-1] != "" }) {
		labels = len(b.labels)
	}
	for _, label := range b.labels[:labels] {
		t.Columns = append(t.Columns, page.Column{Title: capitalised(label), Kind: page.Words})
	}
	for _, m := range b.measures {
		if m.title != "" {
			t.Columns = append(t.Columns, page.Column{Title: m.title})
		}
	}
	lines, drawn := append(b.leading(most), b.sum("Total", b.lines)), slices.Max(b.ranks())
	t.Columns = append(t.Columns, page.Column{Kind: page.Drawing})
	for i, stem := range stems(lines, drawn) {
		row := page.Cells(lines[i].labels[:labels]...)
		if lines[i].pinned && labels > 1 {
			row[1].Text = ""
		}
		tone := map[bool]page.Tone{true: page.Strong}[i == len(lines)-1]
		for j, m := range b.measures {
			if m.title != "" {
				row = append(row, page.Cell{Text: m.show(lines[i].values[j]), Tone: tone})
			}
		}
		t.Rows = append(t.Rows, append(row, stem))
	}
	return t
}

// stems draws one measure of the lines, on one scale.
func stems(lines []breakdownLine, measure int) []page.Cell {
	stem, cells := page.Stem{}, make([]page.Cell, len(lines))
	for _, line := range lines {
		if x := line.values[measure]; finite(x) && !line.isSum {
			stem.Low, stem.High = min(stem.Low, x), max(stem.High, x)
		}
	}
	for i, line := range lines {
		if stem.Value, stem.Ink = line.values[measure], 1; stem.Value < 0 {
			stem.Ink = 2
		}
		if finite(stem.Value) && !line.isSum {
			cells[i].Drawing = stem
		}
	}
	return cells
}
