package hcl_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/core/simulate"
	"hyfa.dev/hyfa/hcl"
)

// returns follows the source under test, so that line numbers count from the start of that.
const returns = "\nreturns {\n  path = \"r.csv\"\n  kind = \"log\"\n}\n"

type vars = map[string]string

// load reads the source as studies/study.hcl, below a fresh working directory.
func load(t *testing.T, source string, given vars) (*hcl.File, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	path := filepath.Join("studies", "study.hcl")
	check(t, os.Mkdir("studies", 0o777))
	check(t, os.WriteFile(path, []byte(source), 0o666))
	return hcl.Load(path, given)
}

func mustLoad(t *testing.T, source string, given vars) *hcl.File {
	t.Helper()
	file, err := load(t, source, given)
	check(t, err)
	return file
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func TestEverySetting(t *testing.T) {
	file := mustLoad(t, `
returns {
  path             = "../prices.csv"
  kind             = "prices"
  screen           = false
  periods_per_year = 365.25
  encoding         = "gbk"
  date_format      = "dmy"
  decimal          = ","
}
industries "sector" {
  path   = "sectors.csv"
  column = "level_1"
}
exposures "styles" {
  path        = "styles.csv"
  standardize = "rank"
  market      = true
}
model "hybrid" {
  half_life = 60.5
  exposures = ["size", "sector"]
  seed      = 18446744073709551615
  estimator "hfa" {
    factors    = 30 / 2
    tolerance  = 1e-6
    warm_start = false
    fields     = ["a", 2]
    form       = null
  }
  selector "greedy" { decay = 0.9 }
}
model "bare" {
  window    = 250
  exposures = []
  estimator "ols" {}
}
backtest {
  from        = "2024-06-11"
  to          = "2024-12-31"
  warmup      = 0
  refit_every = 10
}
plugin "local" { command = ["./mine", "./argument"] }
plugin "found" { command = ["python3", "mine.py"] }
`, nil)
	source := func(name string) data.Source { return data.Source{Path: filepath.Join("studies", name)} }
	wantEqual(t, file.Study, core.Study{
		Data: data.Spec{
			Returns: data.Returns{
				Source: data.Source{Path: "prices.csv", Encoding: "gbk", DateFormat: "dmy", Decimal: ","},
				Kind:   data.Prices, Unscreened: true, PeriodsPerYear: 365.25,
			},
			Blocks: []data.Block{
				{Name: "sector", Source: source("sectors.csv"), Industries: true, Column: "level_1"},
				{Name: "styles", Source: source("styles.csv"), Standardize: data.Rank, Market: true},
			},
		},
		Models: []core.Model{{
			Name: "hybrid", Memory: risk.Memory{HalfLife: 60.5}, Exposures: []string{"size", "sector"}, Seed: 1<<64 - 1,
			Estimator: session.Choice{Name: "hfa", Options: risk.Options{
				"factors": 15, "tolerance": 1e-6, "warm_start": false, "fields": []any{"a", 2},
			}},
			Selector: &session.Choice{Name: "greedy", Options: risk.Options{"decay": 0.9}},
		}, {
			Name: "bare", Memory: risk.Memory{Window: 250}, Exposures: []string{},
			Estimator: session.Choice{Name: "ols", Options: risk.Options{}},
		}},
		Backtest: &backtest.Schedule{
			From: time.Date(2024, 6, 11, 0, 0, 0, 0, time.UTC), To: time.Date(2024, 12, 31, 0, 0, 0, 0, time.UTC),
			Warmup: new(0), RefitEvery: 10,
		},
	})
	dir, err := filepath.Abs("studies")
	check(t, err)
	wantEqual(t, file.Plugins, []hcl.Plugin{
		{Name: "local", Command: []string{filepath.Join(dir, "mine"), "./argument"}, Dir: dir},
		{Name: "found", Command: []string{"python3", "mine.py"}, Dir: dir},
	})
}

func TestFilesFromWindowsEditors(t *testing.T) {
	crlf := strings.ReplaceAll(returns, "\n", "\r\n")
	utf16 := "\xff\xfe" + strings.Join(strings.Split(crlf, ""), "\x00") + "\x00"
	want := mustLoad(t, returns, nil).Study
	for _, source := range []string{crlf, "\ufeff" + crlf, utf16} {
		wantEqual(t, mustLoad(t, source, nil).Study, want)
	}
}

func TestForEach(t *testing.T) {
	for collection, want := range map[string][]string{
		`[15, 10]`:                     {"m[15]", "m[10]"},
		`toset([15, 9, 15])`:           {"m[9]", "m[15]"},
		`range(0.5, 1.5, 0.5)`:         {"m[0.5]", "m[1]"},
		`{ short = 60, long = 200 }`:   {"m[long]", "m[short]"},
		`setproduct([1, 2], ["em"])`:   {"m[1,em]", "m[2,em]"},
		`[{ k = 1, on = ["a", "b"] }]`: {"m[k=1,on=[a,b]]"},
		`[]`:                           nil,
	} {
		var got []string
		source := "model \"m\" {\n for_each = " + collection + "\n estimator \"e\" { key = each.key }\n}"
		for _, model := range mustLoad(t, source+returns, nil).Study.Models {
			got = append(got, model.Name)
			wantEqual(t, "m["+model.Estimator.Options["key"].(string)+"]", model.Name)
		}
		wantEqual(t, got, want)
	}

	model := mustLoad(t, `model "m" {
  for_each  = { short = 60 }
  name      = format("%s_%03d", each.key, each.value)
  half_life = each.value
  estimator "ols" {}
}`+returns, nil).Study.Models[0]
	wantEqual(t, []any{model.Name, model.Memory.HalfLife}, []any{"short_060", 60.0})
}

func TestVariables(t *testing.T) {
	const model = "\nmodel \"m\" {\n estimator \"e\" { x = var.x }\n}"
	for _, test := range []struct {
		declaration string
		given       vars
		want        any
	}{
		{`default = 10`, nil, 10},
		{`default = 10`, vars{"x": "-2.5"}, -2.5},
		{`default = true`, vars{"x": "false"}, false},
		{`default = "a"`, vars{"x": "000001"}, "000001"},
		{`type = string`, vars{"x": `C:\new ${x}`}, `C:\new ${x}`},
		{``, vars{"x": "2020-01-31"}, "2020-01-31"},
		{`type = number`, vars{"x": "7"}, 7},
		{`default = [1]`, vars{"x": "[2, 3]"}, []any{2, 3}},
		{`type = list(string)`, vars{"x": `["000001"]`}, []any{"000001"}},
		{`default = null`, nil, nil},
	} {
		file := mustLoad(t, `variable "x" { `+test.declaration+" }"+model+returns, test.given)
		wantEqual(t, file.Study.Models[0].Estimator.Options["x"], test.want)
	}
}

func TestLocalsMayComeInAnyOrder(t *testing.T) {
	file := mustLoad(t, `
backtest { refit_every = local.a }
locals { a = local["b"] + local.c }
locals {
  b = 2 * local.c
  c = var.n
}
variable "n" { default = 3 }`+returns, nil)
	wantEqual(t, file.Study.Backtest.RefitEvery, 9)
}

func TestSimulatedStudiesLoad(t *testing.T) {
	for experiment, want := range [][]string{
		{"statistical", "fundamental", "hybrid", "selected"},
		1: {"ffa[10]", "ffa[13]", "fa"},
		2: {"ffa[10]", "ffa[13]", "ols", "hfa"},
		3: {"ffa[10]", "ffa[13]", "ols", "hfa", "hfa_plus[10]", "hfa_plus[13]"},
	} {
		market, err := simulate.Realistic(simulate.RealisticSpec{Assets: 30, Periods: 400})
		if experiment > 0 {
			market, err = simulate.Paper(simulate.PaperSpec{Experiment: experiment, Assets: 30, Periods: 400})
		}
		check(t, err)
		var files []output.File
		for _, file := range market.Files() {
			files = append(files, output.File{Name: file.Name, Write: file.Write})
		}
		dir := t.TempDir()
		check(t, output.Write(dir, files))
		file, err := hcl.Load(filepath.Join(dir, "study.hcl"), nil)
		check(t, err)
		var got []string
		for _, model := range file.Study.Models {
			got = append(got, model.Name)
		}
		wantEqual(t, got, want)
		_, err = data.Load(t.Context(), file.Study.Data)
		check(t, err)
		wantEqual(t, slices.IndexFunc(market.Dates, file.Study.Backtest.From.Equal), 300)
	}
}
