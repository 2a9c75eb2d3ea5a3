package report_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/score"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func june(day int) time.Time { return time.Date(2024, time.June, day, 0, 0, 0, 0, time.UTC) }

func comparison() *core.Results {
	periods := []backtest.Period{
		{Date: june(11), Loglik: 700.25, FitLoglik: 710, Assets: 265, Factors: 3, Selected: []string{"size", "sector"},
			MinVarReturn: -0.01, MinVarVolatility: 0.005, Refitted: true, Iterations: 7, Converged: true},
		{Date: june(12), Loglik: 690, Turnover: 0.125,
			Tallies:     score.Tallies{score.Equal: {Count: 1, ZSquares: 4, LogVariances: -9}},
			Explanation: score.Explanation{Variances: 4, Specific: 1, Returns: 2, Residuals: 1},
			FitLoglik:   math.NaN(), Assets: 264},
	}
	return &core.Results{
		Records: []backtest.Record{
			{Name: "broken", Estimator: "mine", Periods: periods[:1], Err: errors.New("the plugin crashed")},
			{Name: "hybrid", Periods: periods, Warnings: []string{"a variance hit its floor"}},
			{Name: "ffa[10]"},
		},
		Summaries: []backtest.Summary{
			{Name: "hybrid", Estimator: "hfa", Selector: "greedy", Days: 2, MeanLoglik: 695.126, Stderr: 5.5,
				LoglikPerAsset: 2.6, MinVarVol: 0.1137, MinVarBias: 1.85, Seconds: 12.34, Fits: 40,
				PValue: 1, AmongBest: true, Turnover: 0.125, FactorShare: 0.75, Explained: 0.5,
				Horizons: []backtest.HorizonSummary{{
					Name: "day", Periods: 1, Windows: 2, LoglikPerAsset: 2.6,
					Families: [score.Families]score.Summary{score.Equal: {
						Count: 2, Bias: 1.1, BiasStderr: 0.2, Volatility: 0.3, QLIKE: -5, QLIKEDifference: 0.4,
						QLIKEDifferenceStderr: 0.6, Beyond95: 0.5, Beyond99: 0.25,
					}},
				}},
				Selection: &backtest.Selection{Changes: 1, Refits: 2, Shares: []backtest.Share{
					{Candidate: "size", Fraction: 0.5}, {Candidate: "noise"},
				}}},
			{Name: "ffa[10]", Estimator: "ffa", Days: 2, MeanLoglik: 692, Stderr: math.NaN(), Difference: -3.126,
				DifferenceStderr: 1.2, MinVarVol: math.NaN(), MinVarBias: math.Inf(1), Seconds: 0.25, Unconverged: 1},
		},
		PeriodsPerYear: 252,
		Warnings:       []string{"3 bad prints"},
	}
}

func factorModel() *risk.Model {
	return &risk.Model{
		Factors:          []string{"size", "stat_1"},
		Exposures:        mat.NewDense(2, 2, []float64{1, 2, 3, 4}),
		FactorCovariance: mat.NewSymDense(2, []float64{0.5, 0.25, 0.25, 1}),
		Specific:         []float64{0.1, 2e-7},
	}
}

func fullModel() *risk.Model {
	return &risk.Model{Covariance: mat.NewSymDense(2, []float64{2, 1, 1, 3})}
}

func fitted(model *risk.Model) *core.Fitted {
	return &core.Fitted{
		Name: "hybrid", Estimator: "hfa", Selector: "greedy", Date: june(11), Periods: 500,
		Assets: []string{"000001", "A,B"}, Model: model, Selected: []string{"size"},
		Loglik: 5.5, Iterations: 12, Converged: true, Seconds: 0.02, PeriodsPerYear: 252,
	}
}

func contents(t *testing.T, files []output.File) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, file := range files {
		var text strings.Builder
		rt.Check(t, file.Write(&text))
		texts[file.Name] = text.String()
	}
	return texts
}

func table(t *testing.T, c *core.Results) string {
	t.Helper()
	var out strings.Builder
	rt.Check(t, report.Table(&out, c))
	return out.String()
}

func wantParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	squeezed := strings.Join(strings.Fields(got), " ")
	for _, part := range parts {
		if !strings.Contains(squeezed, part) {
			t.Errorf("%q is not in:\n%s", part, got)
		}
	}
}

func wantJSON(t *testing.T, got, want string) {
	t.Helper()
	var gotValue, wantValue any
	rt.Check(t, json.Unmarshal([]byte(got), &gotValue))
	rt.Check(t, json.Unmarshal([]byte(want), &wantValue))
	if !reflect.DeepEqual(gotValue, wantValue) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestTable(t *testing.T) {
	got := table(t, comparison())
	t.Log("\n" + got)
	wantParts(t, got,
		"2 periods, 2024-06-11 to 2024-06-12",
		"│ hybrid │ 695.13 │ 5.50 │ best │ 11.37% │ 1.85 │ 12.3 s │ │ ffa[10] │ 692.00 │ - │ -3.13 ± 1.20 │ - │ - │ 250 ms │",
		"ffa[10]: 1 refit stopped at the iteration limit",
		"broken did not finish",
		"changed at 1 of 2 refits; 40 fits", "│ size │ 50% │ │ noise │ 0% │",
	)
	wantParts(t, table(t, &core.Results{Records: comparison().Records}), "No model finished.")
}

func TestTheTableSaysWhoCannotBeToldFromTheBest(t *testing.T) {
	c := comparison()
	if got := table(t, c); strings.Contains(got, "*") || !strings.Contains(got, "by 3.13 ± 1.20 a period, which is more") {
		t.Errorf("a clear lead is shown as:\n%s", got)
	}
	c.Summaries[1].AmongBest = true
	wantParts(t, table(t, c), "│ * -3.13 ± 1.20 │", "could be chance", "* cannot be told from the best at the 5% level")
	c.Summaries[1].DifferenceStderr = math.NaN()
	wantParts(t, table(t, c), "hybrid leads ffa[10] by 3.13", "too few")
}

func TestAwkwardNamesAreSafeToShow(t *testing.T) {
	c := comparison()
	c.Records[0].Name = "\x1b[2J"
	c.Summaries[0].Name = "<script>\x1b[31m\r\u009b" + strings.Repeat("long", 30)
	c.Summaries[0].Selection.Shares[0].Candidate = "\a\u202e"
	got := table(t, c)
	if strings.ContainsAny(got, "\x1b\r\a\u009b\u202e") {
		t.Errorf("control characters in %q", got)
	}
	for line := range strings.Lines(got) {
		if strings.HasPrefix(line, "│") && utf8.RuneCountInString(line) > 110 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestResultFiles(t *testing.T) {
	tables := slices.DeleteFunc(report.ResultFiles(comparison(), output.CSV), isPage)
	files := contents(t, tables)
	const portfolios = `"portfolios": {"equal": {"count": 2, "bias": 1.1, "bias_stderr": 0.2, "vol": 0.3, "qlike": -5,
	  "qlike_difference": 0.4, "qlike_difference_stderr": 0.6, "var95_exceedances": 0.5, "var99_exceedances": 0.25}}`
	wantJSON(t, files["summary.json"], `{
	  "models": {
	    "hybrid": {"estimator": "hfa", "selector": "greedy", "days": 2, "mean_loglik": 695.126, "stderr": 5.5,
	      "loglik_per_asset": 2.6, "difference": 0, "difference_stderr": 0, "minvar_vol": 0.1137, "minvar_bias": 1.85,
	      "seconds": 12.34, "fits": 40, "unconverged": 0, "warnings": ["a variance hit its floor"],
	      "p_value": 1, "among_best": true, "minvar_turnover": 0.125, "factor_share": 0.75, "explained": 0.5,
	      `+portfolios+`, "horizons": {"day": {"periods": 1, "windows": 2, "loglik_per_asset": 2.6, `+portfolios+`}},
	      "selection": {"shares": {"size": 0.5, "noise": 0}, "changes": 1, "refits": 2}},
	    "ffa[10]": {"estimator": "ffa", "days": 2, "mean_loglik": 692, "stderr": null, "loglik_per_asset": 0,
	      "difference": -3.126, "difference_stderr": 1.2, "minvar_vol": null, "minvar_bias": null,
	      "p_value": 0, "among_best": false, "minvar_turnover": 0, "factor_share": 0, "explained": 0,
	      "portfolios": {}, "horizons": {},
	      "seconds": 0.25, "fits": 0, "unconverged": 1, "warnings": []}},
	  "ranking": ["hybrid", "ffa[10]"],
	  "failures": {"broken": {"error": "the plugin crashed", "estimator": "mine", "days": 1, "warnings": []}},
	  "periods_per_year": 252, "warnings": ["3 bad prints"], `+emptyAudit)

	const want = `date,model,loglik,fit_loglik,assets,selected,` +
		`minvar_return,minvar_forecast_vol,refitted,iterations,converged,thin,` +
		`factors,minvar_turnover,factor_share,explained,` +
		`assets_z2,assets_qlike,equal_z2,equal_qlike,random_z2,random_qlike,industry_z2,industry_qlike,` +
		`long_short_z2,long_short_qlike,optimised_z2,optimised_qlike,minvar_z2,minvar_qlike
2024-06-11,broken,700.25,710,265,size;sector,-0.01,0.005,true,7,true,0,3,,,,,,,,,,,,,,,,,
2024-06-11,hybrid,700.25,710,265,size;sector,-0.01,0.005,true,7,true,0,3,,,,,,,,,,,,,,,,,
2024-06-12,hybrid,690,,264,,0,0,false,0,false,0,0,0.125,0.75,0.5,,,4,-5,,,,,,,,,,
`
	if got := files["scores.csv"]; got != want {
		t.Errorf("scores.csv:\n%swant:\n%s", got, want)
	}
}

func TestModelTables(t *testing.T) {
	for _, test := range []struct {
		model      *risk.Model
		file, want string
	}{
		{factorModel(), "exposures.csv", "asset,size,stat_1\n000001,1,2\n\"A,B\",3,4\n"},
		{factorModel(), "factor_covariance.csv", "factor,size,stat_1\nsize,0.5,0.25\nstat_1,0.25,1\n"},
		{factorModel(), "specific_variance.csv", "asset,specific_variance\n000001,0.1\n\"A,B\",2e-07\n"},
		{fullModel(), "covariance.csv", "asset,000001,\"A,B\"\n000001,2,1\n\"A,B\",1,3\n"},
		{&risk.Model{Specific: []float64{1, 2}}, "exposures.csv", "asset\n000001\n\"A,B\"\n"},
		{&risk.Model{Specific: []float64{1, 2}}, "factor_covariance.csv", "factor\n"},
	} {
		if got := contents(t, report.ModelFiles(fitted(test.model), output.CSV))[test.file]; got != test.want {
			t.Errorf("%s = %q, want %q", test.file, got, test.want)
		}
	}
}

func TestModelDescription(t *testing.T) {
	f := fitted(factorModel())
	wantJSON(t, contents(t, report.ModelFiles(f, output.CSV))["model.json"], `{
	  "format_version": 1,
	  "name": "hybrid", "estimator": "hfa", "selector": "greedy", "date": "2024-06-11", "periods": 500, "assets": 2,
	  "form": "factor", "factors": ["size", "stat_1"], "selected": ["size"], "loglik": 5.5, "iterations": 12,
	  "converged": true, "seconds": 0.02, "periods_per_year": 252, "warnings": [], "thin": [], `+emptyAudit)
	var out strings.Builder
	rt.Check(t, report.FitTable(&out, f))
	t.Log("\n" + out.String())
	wantParts(t, out.String(),
		"hybrid", "greedy, which chose size", "2 assets, 500 periods to 2024-06-11", "5.5000", "12, converged", "20 ms")
}

func TestNumbersReadBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	f := fitted(&risk.Model{Specific: make([]float64, 1000)})
	f.Assets = make([]string, 1000)
	for i := range f.Assets {
		f.Assets[i] = strconv.Itoa(i)
		f.Model.Specific[i] = math.Float64frombits(random.Uint64N(math.Float64bits(math.Inf(1))))
	}
	text := contents(t, report.ModelFiles(f, output.CSV))["specific_variance.csv"]
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	rt.Check(t, err)
	for i, want := range f.Model.Specific {
		if got, err := strconv.ParseFloat(rows[i+1][1], 64); err != nil || got != want {
			t.Errorf("%v read back as %v, %v", want, got, err)
		}
	}
}

const emptyAudit = `"version": "(devel)", "inputs": [], "changes": {},
  "settings": {"data": {}, "models": {}, "backtest": {"warmup": 0, "refit_every": 0}}}`
