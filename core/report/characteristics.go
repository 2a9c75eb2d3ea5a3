package report

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/core/signals"
	"hyfa.dev/hyfa/internal/grid"
)

func characteristicsTable(block string) string { return url.QueryEscape(block) + "_characteristics" }

// CharacteristicNames returns the names that the files of a study's characteristics may have.
func CharacteristicNames(study core.Study) (names []string) {
	for _, block := range study.Characteristics {
		names = append(names, output.InEveryFormat(characteristicsTable(block.Name))...)
	}
	return names
}

// CharacteristicFiles returns a table for each block, which an exposures block reads back to the same bits.
func CharacteristicFiles(c *core.Characteristics, format output.Format) (files []output.File) {
	for _, block := range c.Blocks {
		columns := []output.Column{output.Date("date"), output.Text("asset")}
		for _, name := range block.Columns {
			columns = append(columns, output.Float(name))
		}
		files = append(files, format.Table(characteristicsTable(block.Name), columns, func(yield func([]any) bool) {
			row := 0
			for i, date := range block.Dates {
				for _, asset := range block.Assets[i] {
					if row++; !yield([]any{date, c.Assets[asset], output.Floats(block.Values.Row(row - 1))}) {
						return
					}
				}
			}
		}))
	}
	return files
}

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

// characteristicSettings is a block's part of the audit.
func characteristicSettings(block signals.Block, computed []signals.Formula) object {
	texts := func(formulas []signals.Formula) object {
		byName := object{}
		for _, f := range formulas {
			byName[f.Name] = f.Text
		}
		return byName
	}
	return object{
		"library": list(block.Chosen), "formulas": texts(computed), "inputs": texts(block.Inputs), "every": block.Every,
		"standardize": standardizeSetting[block.Standardize], "market": block.Market,
	}
}

// characteristicRows are a block's settings on the page, with the formulas that the study wrote itself.
func characteristicRows(block signals.Block, computed []signals.Formula) [][]page.Cell {
	name, settings := "characteristics."+block.Name, characteristicSettings(block, computed)
	delete(settings, "formulas")
	delete(settings, "inputs")
	rows := [][]page.Cell{page.Cells(name, pairs(settings))}
	for _, f := range slices.Concat(block.Inputs, block.Formulas) {
		rows = append(rows, page.Cells(name+"."+f.Name, f.Text))
	}
	return rows
}
