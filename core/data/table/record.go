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
	lineBreak := byte('\n')
	if !strings.Contains(strings.TrimSuffix(text, "\n"), "\n") {
		lineBreak = '\r'
	}
	return func(yield func(record) bool) {
		for number, rest, more := 1, text, true; more; number++ {
			var line string
			line, rest, more = cutAt(rest, lineBreak)
			for line != "" && (line[len(line)-1] == '\r' || line[len(line)-1] == '\n') {
				line = line[:len(line)-1]
			}
			if !yield(record{number, line}) {
				return
			}
		}
	}
}

// cutAt is strings.Cut for one byte, which is quicker on short lines and cells.
func cutAt(text string, separator byte) (before, after string, found bool) {
	if end := strings.IndexByte(text, separator); end >= 0 {
		return text[:end], text[end+1:], true
	}
	return text, "", false
}

// records returns the records of text that hold anything.
func (d delimiter) records(text string) ([]record, error) {
	const shortestRow = 8 // keeps a file of blank lines from reserving much
	records := make([]record, 0, min(strings.Count(text, "\n")+1, len(text)/shortestRow))
	var open []string // the lines so far of a record that is within quotes
	hasQuotes := strings.Contains(text, `"`)
	for r := range lines(text) {
		if len(r.text) > maxLine {
			return nil, fmt.Errorf("line %d is longer than the limit of %d MiB", r.line, maxLine>>20)
		}
		oddQuotes := hasQuotes && strings.Count(r.text, `"`)%2 == 1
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
	if text != "" && isOrdinary(text[0]) && text[0] != byte(d) {
		return false
	}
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
	if text != "" && !isOrdinary(text[0]) && strings.HasPrefix(strings.TrimLeft(text, " "), `"`) {
		return d.cutQuoted(text)
	}
	return cutAt(text, byte(d))
}

func (d delimiter) cutQuoted(text string) (cell, rest string, more bool) {
	quoted := false
	for i := range len(text) {
		switch {
		case text[i] == '"':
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
	if cell == "" || isOrdinary(cell[0]) && isOrdinary(cell[len(cell)-1]) {
		return cell
	}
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

// isOrdinary reports whether a byte is certainly no space or quote, nor a part of one.
func isOrdinary(c byte) bool { return '\'' < c && c < unicode.MaxASCII }

func between(text, opening, closing string) (string, bool) {
	inner, opens := strings.CutPrefix(text, opening)
	inner, closes := strings.CutSuffix(inner, closing)
	return inner, opens && closes
}

// isSpace includes the invisible characters that pasting and joining files leave behind.
func isSpace(r rune) bool {
	return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == '\x1a'
}
