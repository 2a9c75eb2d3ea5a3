package report

import (
	"fmt"
	"io"
	"strings"

	"hyfa.dev/hyfa/core/signals"
	"hyfa.dev/hyfa/internal/grid"
)

// LibraryTable prints a library for a terminal. If lacks is not nil, it says what a study lacks for each
// characteristic.
func LibraryTable(w io.Writer, library signals.Library, lacks map[string][]string) error {
	characteristics := grid.Grid{Header: []string{"Characteristic", "Definition"}}
	allowed := []string{}
	for _, e := range library.Characteristics() {
		rows := [][]string{
			{e.Name, e.Group + ": " + e.About}, {"", "= " + e.Text},
			{"", "reads " + strings.Join(library.InputsOf(e.Formula), ", ")},
		}
		if missing := lacks[e.Name]; missing != nil {
			rows = append(rows, []string{"", "LACKS " + strings.Join(missing, ", ")})
		} else {
			allowed = append(allowed, e.Name)
		}
		characteristics.Rows = append(characteristics.Rows, rows...)
	}
	terms, inputs := grid.Grid{Header: []string{"Term", "Formula"}}, grid.Grid{Header: []string{"Input", "Meaning"}}
	for _, e := range library {
		if e.Input {
			inputs.Rows = append(inputs.Rows, []string{e.Name, describeInput(e)})
		} else if e.Group == "" {
			terms.Rows = append(terms.Rows, []string{e.Name, e.Text})
		}
	}
	verdict := grid.Grid{}
	if lacks != nil {
		verdict.Header = []string{"", "The study's data"}
		verdict.Rows = [][]string{{
			fmt.Sprintf("allow %d of %d", len(allowed), len(library.Characteristics())), strings.Join(allowed, ", "),
		}}
	}
	return writeParagraphs(w, characteristics.Words(), terms.Words(), inputs.Words(), verdict.Words())
}

func describeInput(e signals.Entry) string {
	about := e.About
	if e.Headings != nil {
		about += ". Also read as " + strings.Join(e.Headings, ", ")
	}
	if e.Text != "" {
		about += ". Otherwise " + e.Text
	}
	return about
}
