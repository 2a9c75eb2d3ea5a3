package hcl_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/risk"
)

// wantProblems checks the number of problems that err shows, and parts of its text.
func wantProblems(t *testing.T, err error, count int, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", parts)
	}
	t.Log(err)
	if got := strings.Count("\n"+err.Error(), "\nError: "); got != count {
		t.Errorf("%d problems, want %d", got, count)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q", part)
		}
	}
}

func model(lines ...string) string {
	return "model \"m\" {\n" + strings.Join(lines, "\n") + "\nestimator \"e\" {}\n}"
}

func option(value string) string { return "model \"m\" {\nestimator \"e\" { x = " + value + " }\n}" }

func TestEachMistakeIsOneProblemOnItsLine(t *testing.T) {
	const deep = 50_000
	for _, test := range []struct {
		source string
		line   int
		want   string
	}{
		{`models "m" {}`, 1, `did you mean "model"?`},
		{`model {}`, 1, `model "NAME"`},
		{`model "" {}`, 1, "must not be empty"},
		{`model "m" {}`, 1, "Missing estimator block"},
		{`backtest "b" {}`, 1, "backtest { ... }"},
		{"backtest {}\nbacktest {}", 2, "the first is on line 1"},
		{"backtest {", 1, "Unclosed"},
		{model(`halflife = 1`), 2, `did you mean "half_life"?`},
		{model(`selector = "greedy"`), 2, `selector "NAME"`},
		{model(`window {}`), 2, "window = ..."},
		{model(`estimator "other" {}`), 3, "Duplicate estimator"},
		{model() + "\n" + model(), 5, "already used on line 1"},
		{model(`half_life = 0`), 2, "above 0"},
		{model(`half_life = 1/0`), 2, "finite"},
		{model(`half_life = "60"`), 2, `not the text "60"`},
		{model(`window = 0`), 2, "1 or more"},
		{model(`window = 2.5`), 2, "not 2.5"},
		{model(`window = 1e30`), 2, "at most"},
		{model(`half_life = 1`, `window = 1`), 3, "not both"},
		{model(`seed = -1`), 2, "whole number"},
		{model(`seed = 0.5`), 2, "whole number"},
		{model(`exposures = "size"`), 2, "a list"},
		{model(`exposures = ["a", 600519]`), 2, "item 2 must be text"},
		{model(`exposures = ["a", null]`), 2, "not null"},
		{model(`exposures = [000001]`), 2, `Write "000001"`},
		{model(`exposures = [size]`), 2, `"size"`},
		{model(`window = each.value`), 2, "for_each"},
		{model(`for_each = 3`), 2, "a list, a set or a map"},
		{model(`for_each = [1, 1]`), 1, `"m[1]" is already used`},
		{model(`for_each = [1, 2]`, `windw = 1`), 3, `"window"`},
		{model(`for_each = range(1001)`), 2, "the most is 1000"},
		{model(`for_each = setproduct(range(999), range(999), range(999))`), 2, "combinations"},
		{model(`for_each = rnge(3)`), 2, `"range"`},
		{option(`1/0`), 2, "finite"},
		{option(`{ a = 1 }`), 2, "not a map"},
		{option(`"${1e999999999}"`), 2, "exponent"},
		{option(strings.Repeat("(", deep) + "1" + strings.Repeat(")", deep)), 2, "nest"},
		{option(strings.Repeat("(]", deep)), 2, "nest"},
		{option(strings.Repeat("-", deep) + "1"), 2, "operators"},
		{`backtest { refit_every = 0 }`, 1, "1 or more"},
		{`backtest { from = 2020-01-31 }`, 1, `Write "2020-01-31"`},
		{`backtest { from = 20200131 }`, 1, "date in quotes"},
		{`backtest { from = "2020-02-30" }`, 1, "must be a date"},
		{`variable "d" { default = 2020-11-30 }`, 1, `Write "2020-11-30"`},
		{`variable "d" { default = 11/30/2020 }`, 1, "not a date"},
		{"variable \"d\" {}\nbacktest { from = var.d }", 1, "--var d=VALUE"},
		{"variable \"days\" { default = 1 }\nbacktest { warmup = var.day }", 2, `did you mean "days"?`},
		{"variable \"d\" {\ntype = number\ndefault = []\n}", 3, "type number"},
		{"variable \"d\" {\ntype = float\ndefault = 1\n}", 2, "float"},
		{"locals {\na = local.b\nb = local.a\n}", 2, "a, which needs b, which needs a"},
		{"locals { a = 1 }\nlocals { a = 2 }", 2, "already used"},
		{`exposures "s" {}`, 1, "Missing path"},
		{`exposures "s" { pth = "a" }`, 1, `"path"`},
		{`exposures "s" { path = "C:\new.csv" }`, 1, "forward slashes"},
		{`exposures "s" { path = "C:\data.csv" }`, 1, "forward slashes"},
		{"exposures \"s\" {\npath = \"a\"\nstandardize = \"z\"\n}", 3, `true, false or "rank"`},
		{"exposures \"s\" { path = \"a\" }\nindustries \"s\" { path = \"b\" }", 2, "already used"},
		{`plugin "p" { command = [] }`, 1, "must name a program"},
		{`plugin "p" { command = "./p" }`, 1, "a list"},
	} {
		t.Run(test.want, func(t *testing.T) {
			_, err := load(t, test.source+returns, nil)
			wantProblems(t, err, 1, test.want, fmt.Sprintf("study.hcl line %d", test.line), fmt.Sprintf(" %d: ", test.line))
		})
	}
}

func TestProblemsComeTogether(t *testing.T) {
	_, err := load(t, "returns {\n path = 5\n kind = \"price\"\n}\n"+model(`window = 0`), nil)
	wantProblems(t, err, 3, `   3:  kind = "price"`, `did you mean "prices"?`)
	_, err = load(t, "", nil)
	wantProblems(t, err, 1, "Missing returns block")
}

func TestBadVars(t *testing.T) {
	const source = "variable \"k\" { default = 1 }\nvariable \"list\" { default = [1] }\nbacktest { warmup = var.k }"
	for want, given := range map[string]vars{
		`did you mean "list"?`:   {"lst": "[]"},
		"k=ten must be a number": {"k": "ten"},
		"k= must be a number":    {"k": ""},
		"var.k as 1.5":           {"k": "1.5"},
		"square brackets":        {"list": "1"},
		`Write "000001"`:         {"list": "[000001]"},
	} {
		_, err := load(t, source+returns, given)
		wantProblems(t, err, 1, want)
	}
}

func TestTheWrongFileGivesAShortCleanError(t *testing.T) {
	for _, source := range []string{
		strings.Repeat("#", 1<<20), strings.Repeat("\x1b[2J\xff\x00,", 9000), strings.Repeat("2020-01-31,007\n", 900),
	} {
		_, err := load(t, source, nil)
		if err == nil || len(err.Error()) > 40_000 || strings.ContainsAny(err.Error(), "\x1b\x00") {
			t.Errorf("error = %.300q", err)
		}
	}
}

func TestExplain(t *testing.T) {
	file := mustLoad(t, `model "m" {
  for_each = [1, 2]
  estimator "ffa" {
    factors = each.value
  }
}`+returns, nil)
	cause := errors.New("is wrong")
	for snippet, path := range map[string][]string{
		"4:     factors = each.value": {"model", "m[2]", "estimator", "factors"},
		`3:   estimator "ffa" {`:      {"model", "m[1]", "estimator", "tolerance"},
		`1: model "m" {`:              {"model", "m[1]", "half_life"},
		`9:   kind = "log"`:           {"returns", "kind"},
		"backtest.from":               {"backtest", "from"},
	} {
		wantProblems(t, file.Explain(risk.Blame(cause, path...)), 1, snippet, "is wrong")
	}

	explained := file.Explain(errors.Join(
		risk.Blame(cause, "model", "m[1]", "estimator"),
		risk.Blame(cause, "model", "m[2]", "estimator"), // the same line and text, so shown once
		risk.Blame(cause, "model", "m[2]", "estimator", "solver"),
		errors.Join(context.Canceled, fmt.Errorf("reading: %w", risk.Blame(cause, "returns", "path"))),
	))
	wantProblems(t, explained, 4, "context canceled", "reading: returns.path", "study.hcl line 8")
	if !errors.Is(explained, cause) || !errors.Is(explained, context.Canceled) {
		t.Error("the causes are lost")
	}
	wantEqual(t, file.Explain(explained).Error(), explained.Error())
	wantEqual(t, file.Explain(cause), cause)
	wantEqual(t, file.Explain(nil), nil)
}

func FuzzLoad(f *testing.F) {
	f.Add(`setproduct([1, 2], { a = null }[*].a)`, `[1, "a"]`)
	f.Add(`{ for k in range(3) : "k${k}" => [k / 0, local.l] }`, `[format("%v", null)]`)
	f.Add(`var.v[0] > 1 ? toset(var.v) : flatten([null, var["v"]])`, `merge(null, {})`)
	f.Fuzz(func(t *testing.T, expression, typed string) {
		source := "variable \"v\" { default = [] }\nlocals { l = var.v }\n" +
			model("for_each = "+expression, "selector \"s\" { x = each.value }")
		file, err := load(t, source+returns, vars{"v": typed})
		if err != nil {
			return
		}
		for _, m := range file.Study.Models {
			if m.Name == "" || m.Estimator.Name == "" || m.Memory.Check() != nil {
				t.Errorf("accepted %+v", m)
			}
		}
	})
}
