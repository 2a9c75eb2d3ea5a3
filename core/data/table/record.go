package table

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
)

// record is a line of the file, or several if a quoted cell holds line breaks.
type record struct {
	line int
	text string
}

// delimiter separates the cells of a record. Its methods follow RFC 4180 on slices of the file's text, where
// encoding/csv would copy every record and could not be shared among goroutines.
type delimiter byte

// lines yields the lines of text with their numbers. They may end in LF, CRLF or, throughout, CR.
func lines(text string) iter.Seq[record] {
	lineBreak := "\n"
	if !strings.Contains(strings.TrimSuffix(text, "\n"), "\n") {
		lineBreak = "\r"
	}
	return func(yield func(record) bool) {
		number := 0
		for line := range strings.SplitSeq(text, lineBreak) {
			if number++; !yield(record{number, strings.TrimRight(line, "\r\n")}) {
				return
			}
		}
	}
}

// records returns the records of text that hold anything.
func (d delimiter) records(text string) ([]record, error) {
	var records []record
	var open []string // the lines so far of a record that is within quotes
	for r := range lines(text) {
		oddQuotes := strings.Count(r.text, `"`)%2 == 1
		switch {
		case open != nil:
			if open = append(open, r.text); oddQuotes {
				records[len(records)-1].text, open = strings.Join(open, "\n"), nil
			}
		case !d.isBlank(r.text):
			if records = append(records, r); oddQuotes && d.endsWithinQuotes(r.text) {
				open = []string{r.text}
			}
		}
	}
	if open != nil {
		return nil, fmt.Errorf("line %d: a quote opens and is never closed", records[len(records)-1].line)
	}
	return records, nil
}

func (d delimiter) isBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r != rune(d) && r != '"' && !isSpace(r)
	})
}

func (d delimiter) endsWithinQuotes(text string) bool {
	cell, rest, more := d.cut(text)
	for more {
		cell, rest, more = d.cut(rest)
	}
	return strings.HasPrefix(strings.TrimLeft(cell, " "), `"`) && strings.Count(cell, `"`)%2 == 1
}

// cut returns the first cell of text as written, and what follows its delimiter, if it has one.
func (d delimiter) cut(text string) (cell, rest string, more bool) {
	quotable, quoted := strings.HasPrefix(strings.TrimLeft(text, " "), `"`), false
	for i := range len(text) {
		switch {
		case quotable && text[i] == '"':
			quoted = !quoted
		case text[i] == byte(d) && !quoted:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

// count returns the number of cells in text. It walks only those that hold quotes.
func (d delimiter) count(text string) int {
	count, separator := 0, string(rune(d))
	for more := true; more; count++ {
		quote := strings.IndexByte(text, '"')
		if quote < 0 {
			return count + strings.Count(text, separator) + 1
		}
		start := strings.LastIndexByte(text[:quote], byte(d)) + 1
		count += strings.Count(text[:start], separator)
		_, text, more = d.cut(text[start:])
	}
	return count
}

// cells returns the cleaned cells of text, up to the last that holds anything.
func (d delimiter) cells(text string) []string {
	var cells []string
	filled := 0
	for more := true; more; {
		var cell string
		cell, text, more = d.cut(text)
		if cells = append(cells, clean(cell)); cells[len(cells)-1] != "" {
			filled = len(cells)
		}
	}
	return cells[:filled]
}

// clean strips a cell of space, of quotes, and of the marks by which spreadsheets keep 000001 as text.
func clean(cell string) string {
	cell = strings.TrimFunc(cell, isSpace)
	if inner, ok := between(cell, `"`, `"`); ok {
		cell = strings.TrimFunc(strings.ReplaceAll(inner, `""`, `"`), isSpace)
	}
	if inner, ok := between(cell, `="`, `"`); ok {
		return inner
	}
	if inner, ok := between(cell, "'", "'"); ok {
		return inner
	}
	return strings.TrimPrefix(cell, "'")
}

func between(text, opening, closing string) (string, bool) {
	inner, opens := strings.CutPrefix(text, opening)
	inner, closes := strings.CutSuffix(inner, closing)
	return inner, opens && closes
}

// isSpace includes the invisible characters that pasting and joining files leave behind.
func isSpace(r rune) bool {
	return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == '\x1a'
}
