package signals_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/simulate"
	"hyfa.dev/hyfa/hcl"
	rt "hyfa.dev/hyfa/internal/risktest"
)

var nan = math.NaN()

// files are texts by name. One of them is study.hcl.
type files map[string]string

func (f files) write(t testing.TB) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range f {
		rt.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func textsOf(t testing.TB, written ...output.File) files {
	t.Helper()
	f := files{}
	for _, file := range written {
		var text strings.Builder
		rt.Check(t, file.Write(&text))
		f[file.Name] = text.String()
	}
	return f
}

// simulated returns a market with statements and gaps, whose study computes the whole library.
func simulated(t testing.TB, assets, periods int, seed uint64) files {
	t.Helper()
	market, err := simulate.Realistic(simulate.RealisticSpec{
		Assets: assets, Periods: periods, Industries: 3, Seed: seed, Statements: true, Gaps: true,
	})
	rt.Check(t, err)
	var written []output.File
	for _, file := range market.Files() {
		written = append(written, output.File{Name: file.Name, Write: file.Write})
	}
	return textsOf(t, written...)
}

func operatorsStudy(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/operators.hcl")
	rt.Check(t, err)
	return string(text)
}

// try computes the characteristics of the study in a folder.
func try(t testing.TB, dir string, workers int) (*core.Characteristics, error) {
	file, err := hcl.Load(filepath.Join(dir, "study.hcl"), nil)
	if err != nil {
		return nil, err
	}
	computed, err := core.Orchestrator{Workers: workers}.Characteristics(t.Context(), file.Study)
	return computed, file.Explain(err)
}

// table has each column's values, without the missing ones.
type table map[string]map[key]float64

type key struct{ date, asset string }

func (values table) set(column string, at key, value float64) {
	if values[column] == nil {
		values[column] = map[key]float64{}
	}
	if !math.IsNaN(value) {
		values[column][at] = value
	}
}

func (values table) at(column, date, asset string) float64 {
	if value, ok := values[column][key{date, asset}]; ok {
		return value
	}
	return nan
}

func compute(t testing.TB, dir string, workers int) table {
	t.Helper()
	computed, err := try(t, dir, workers)
	rt.Check(t, err)
	return tableOf(computed, "")
}

// tableOf returns the values from a date on.
func tableOf(computed *core.Characteristics, from string) table {
	values := table{}
	for _, block := range computed.Blocks {
		row := 0
		for i, date := range block.Dates {
			day := data.FormatDate(date)
			if day < from {
				row += len(block.Assets[i])
				continue
			}
			for _, asset := range block.Assets[i] {
				for j, value := range block.Values.Row(row) {
					values.set(block.Columns[j], key{day, computed.Assets[asset]}, value)
				}
				row++
			}
		}
	}
	return values
}

// daily returns a study of prices.csv with formulas for every period, which start on line 4.
func daily(formulas string, blocks ...string) string {
	return "characteristics \"c\" {\nevery = \"period\"\nformulas {\n" + formulas + "\n}\n}\n" +
		"returns {\npath = \"prices.csv\"\nkind = \"prices\"\n}\n" + strings.Join(blocks, "\n")
}
