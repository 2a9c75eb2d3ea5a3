package table

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// sheet is a worksheet that is being read.
type sheet struct {
	markup
	shared  []string
	formats []cellFormat // by style

	row    []byte // its cells so far, joined by tabs
	tabs   int    // among them
	column int    // of the last cell, from 1
}

func sharedStrings(m markup) (shared []string) {
	for t := m.next(); t.name != ""; t = m.next() {
		if t.name == "si" {
			shared = append(shared, m.value(t))
		}
	}
	return shared
}

// sheetRecords returns the rows that hold anything, all equally wide.
func (t *Table) sheetRecords(s *sheet) ([]record, error) {
	var records []record
	line, tabs := 0, 0
	for {
		switch next := s.next(); next.name {
		case "row":
			line++
			next.each(func(name, value string) {
				if name == "r" {
					line, _ = strconv.Atoi(value)
				}
			})
			s.row, s.tabs, s.column = s.row[:0], 0, 0
		case "c":
			if err := s.addCell(next); err != nil {
				return nil, t.damaged(fmt.Errorf("row %d: %w", line, err))
			}
		case "/row":
			if text := string(s.row); !t.delimiter.isBlank(text) {
				records, tabs = append(records, record{line, text}), max(tabs, s.tabs)
			}
			if err := CheckShape(t.Path, len(records), tabs+1); err != nil {
				return nil, err
			}
		case "/worksheet", "/chartsheet":
			for i, r := range records {
				records[i].text += strings.Repeat("\t", tabs-strings.Count(r.text, "\t"))
			}
			return records, nil
		case "":
			return nil, t.damaged(errors.New("its sheet breaks off"))
		}
	}
}

var cellEscaper = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", `"`, `""`)

// addCell reads a cell as it is stored, with all its digits, and spells it so that it means what the sheet shows.
func (s *sheet) addCell(opening tag) error {
	column, style, kind := s.column+1, 0, "n"
	opening.each(func(name, value string) {
		switch name {
		case "r":
			column = columnNumber(value)
		case "s":
			style, _ = strconv.Atoi(value)
		case "t":
			kind = value
		}
	})
	if column <= s.column {
		return errors.New("its cells are out of order")
	}
	s.column = column
	text := s.value(opening)
	switch {
	case text == "":
		return nil
	case kind == "s":
		index, err := strconv.Atoi(text)
		if err != nil || index < 0 || index >= len(s.shared) {
			return fmt.Errorf("there is no shared string %.20q", text)
		}
		text = s.shared[index]
	case kind == "n" && 0 <= style && style < len(s.formats) && s.formats[style] != nil:
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			text = s.formats[style](text, value)
		}
	}
	if !isBare(text) && strings.ContainsAny(text, "\t\n\r\"") {
		text = `"` + cellEscaper.Replace(text) + `"`
	}
	for ; s.tabs < column-1; s.tabs++ {
		s.row = append(s.row, '\t')
	}
	s.row = append(s.row, text...)
	return nil
}

// columnNumber returns 28 for the cell AB7. No sheet has a column of more than three letters.
func columnNumber(cell string) (column int) {
	for i := 0; i < min(len(cell), 3) && cell[i] >= 'A'; i++ {
		column = 26*column + int(cell[i]&31)
	}
	return column
}
