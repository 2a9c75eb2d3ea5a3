package report

import (
	"net/url"
	"slices"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/report/page"
	"hyfa.dev/hyfa/core/signals"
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
