package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// sampled is the number of lines or cells from which a layout or a column's type is judged.
const sampled = 64

// layOut finds the table among records: its header below any title, and its rows above any footer.
func (t *Table) layOut(records []record) (err error) {
	if len(records) == 0 {
		return fmt.Errorf("%s is empty", t.Path)
	}
	for _, r := range records[:min(len(records), sampled)] {
		if err := CheckShape(t.Path, len(records), t.delimiter.count(r.text)); err != nil {
			return err
		}
	}
	at := t.findStackedHeader(records)
	if at < 0 {
		at = t.findHeader(records)
	}
	if records, err = t.chooseSection(records, at); err != nil {
		return err
	}
	path, header := t.Path, records[0]
	t.headerLine = header.line
	if t.Upper == nil || t.Number > 1 {
		t.Header, t.Upper = t.delimiter.cells(strings.Clone(header.text)), nil
	}
	if len(t.Header) < 2 {
		return fmt.Errorf("%s has only one column; separate its cells by commas, semicolons or tabs", path)
	}
	if isDate(t.Header[0]) {
		return fmt.Errorf("%s, line %d starts with the date %s; add a header above it that names every column",
			path, header.line, t.Header[0])
	}
	t.rows = slices.DeleteFunc(records[1:], func(r record) bool {
		return r.text == header.text || t.isComment(r) // joined files repeat their header
	})
	if t.dropFooter(); len(t.rows) == 0 {
		return fmt.Errorf("%s has a header on line %d, but no rows below it", path, header.line)
	}
	return t.checkWidths()
}

// findDelimiter returns the delimiter that gives the longest run of equally wide lines.
// The comma loses ties, since it may also be a decimal mark.
func findDelimiter(text string) delimiter {
	best, longest := delimiter(','), 0
	for _, d := range []delimiter{'\t', ';', '|', ','} {
		run, width := 0, 0
		for r := range lines(text) {
			if r.line > sampled {
				break
			}
			if strings.TrimSpace(r.text) == "" {
				continue
			}
			if count := d.count(r.text); count != width {
				run, width = 0, count
			}
			if run++; width > 1 && run > longest {
				best, longest = d, run
			}
		}
	}
	return best
}

// findHeader returns the index of the first record that is about as wide as the data, and is not a title.
func (t *Table) findHeader(records []record) int {
	sample := make([][]string, min(len(records), sampled))
	widths := make([]int, len(sample))
	for i := range sample {
		sample[i] = t.delimiter.cells(records[i].text)
		widths[i] = len(sample[i])
	}
	if heading := t.options.Heading; heading != "" {
		holdsHeading := func(cells []string) bool { return len(cells) > 1 && slices.Contains(cells, heading) }
		if i := slices.IndexFunc(sample, holdsHeading); i >= 0 {
			return i
		}
	}
	slices.Sort(widths)
	width := widths[len(widths)*3/4] // rows that end in gaps look narrow, and so do titles
	for i, cells := range sample {
		if len(cells) >= 2 && 2*len(cells) > width && !isTitle(cells, sample[i+1:], width) {
			return i
		}
	}
	return 0
}

// isTitle reports whether cells are prose that happens to hold delimiters, with a better header below.
func isTitle(cells []string, below [][]string, width int) bool {
	if len(below) < 2 || isDate(cells[0]) || !slices.ContainsFunc(cells, isProse) {
		return false
	}
	if len(cells) < width {
		return true
	}
	first := firstRow(below)
	return first > 0 && len(below[first-1]) >= width && slices.ContainsFunc(below[first], isValue)
}

// firstRow returns the index of the first line of data, or −1. Above dated rows, a line that starts with words is
// a header even if it holds numbers, which are then codes such as 000001.
func firstRow(sample [][]string) int {
	dated := slices.ContainsFunc(sample, func(cells []string) bool { return len(cells) > 1 && isDate(cells[0]) })
	return slices.IndexFunc(sample, func(cells []string) bool {
		if len(cells) < 2 {
			return false
		}
		if dated && isWords(cells[0]) && !isMissing(cells[0]) {
			return slices.ContainsFunc(cells[1:], func(cell string) bool { return IsNumber(cell) && !isDigits(cell) })
		}
		return isDate(cells[0]) || slices.ContainsFunc(cells[1:], isNumberOrMissing)
	})
}

func isProse(cell string) bool { return strings.ContainsAny(cell, " :#") }

func isNumberOrMissing(cell string) bool { return IsNumber(cell) || isMissing(cell) }

func isValue(cell string) bool { return IsNumber(cell) || isDate(cell) }

func (t *Table) isComment(r record) bool {
	return strings.HasPrefix(r.text, "#") && !slices.ContainsFunc(t.delimiter.cells(r.text), isValue)
}

// dropFooter removes the notes and totals below the data. A last row that is merely damaged stays, to be refused.
func (t *Table) dropFooter() {
	dated := len(t.rows) > 0 && t.startsWithDate()
	for ; len(t.rows) > 1; t.rows = t.rows[:len(t.rows)-1] {
		last := t.rows[len(t.rows)-1]
		cells := t.delimiter.cells(last.text)
		if len(cells) == 0 {
			continue
		}
		hasNumbers := slices.ContainsFunc(cells[1:], IsNumber)
		switch {
		case isValue(cells[0]):
			return
		case dated && hasNumbers && isWords(cells[0]):
			t.warnf("%s, %s: the row %q has no date, and is left out", t.Path, t.place(last.line), cells[0])
		case dated && !hasNumbers && (len(cells) == 1 || cells[0] != ""):
		case !dated && !hasNumbers && isProse(cells[0]) && (len(cells) == 1 || strings.Contains(cells[0], ": ")):
		case !dated && t.delimiter.count(last.text) == 1:
		default:
			return
		}
	}
}

// codeHeadings head identifiers, some of which can pass for months, as 200011 can.
var codeHeadings = strings.Fields("asset factor code ticker symbol id 代码 证券代码 股票代码")

func (t *Table) startsWithDate() bool {
	first := t.cell(0, 0)
	if slices.Contains(codeHeadings, strings.ToLower(t.Header[0])) && isDigits(first) {
		return false
	}
	return isDate(first) || t.Header[0] == "" && isYear(first)
}

func isWords(cell string) bool {
	return strings.ContainsFunc(cell, unicode.IsLetter) && !strings.ContainsFunc(cell, unicode.IsDigit)
}

// checkWidths refuses rows whose cells do not line up with the header. Trailing delimiters are harmless.
func (t *Table) checkWidths() error {
	for _, r := range t.rows {
		count := t.delimiter.count(r.text)
		switch {
		case count < len(t.Header):
			return fmt.Errorf("%s, line %d has %d of the %d cells that the header on line %d names; "+
				"complete the line, or remove it and any second table", t.Path, r.line, count, len(t.Header), t.headerLine)
		case count > len(t.Header) && !t.endsInBlanks(r.text, count-len(t.Header)):
			return fmt.Errorf("%s, line %d has %d cells, but the header on line %d names %d; "+
				"name every column, and put quotes around any cell that holds %q",
				t.Path, r.line, count, t.headerLine, len(t.Header), rune(t.delimiter))
		}
	}
	return nil
}

// endsInBlanks reports whether the last n cells of text are empty.
func (t *Table) endsInBlanks(text string, n int) bool {
	start := len(text)
	for range n {
		start = strings.LastIndexByte(text[:start], byte(t.delimiter))
	}
	return t.delimiter.isBlank(text[start:])
}
