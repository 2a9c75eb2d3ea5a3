package report_test

import (
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// Names that a page must show as they are.
var (
	awkwardModels = []string{
		"沪深三百混合因子模型", `<img src=x onerror="document.title=1">`, `</title></svg><script>document.title=1</script>`,
		`"; } body { display: none } {{.}} &amp;`, strings.Repeat("unbroken", 12),
	}
	awkwardFactors = []string{"市值", "</td><h2>价值"}
)

// backtestOf compares models on a simulated market. The first has a selector.
func backtestOf(t *testing.T, models, assets, periods int) *core.Results {
	t.Helper()
	const history = 60
	market, names := rt.Draw(1, history+periods, assets, 2, 2), rt.Names("a", assets)
	panel, err := data.NewPanel(rt.Dates(history+periods), names, market.Returns)
	rt.Check(t, err)
	rt.Check(t, panel.AddExposures(data.Exposures{
		Name: "styles", Assets: names, Columns: awkwardFactors, Values: market.Exposures, Standardize: data.AsGiven,
	}))
	panel.Warnings = []string{"停牌 <i>3</i>"}
	study := core.Study{Panel: panel, Backtest: &backtest.Schedule{From: panel.Dates[history], RefitEvery: 10}}
	for i, name := range slices.Concat(awkwardModels, rt.Names("model ", models))[:models] {
		m := core.Model{Name: name, Memory: risk.Memory{HalfLife: float64(300 - 9*i)}}
		m.Estimator = session.Choice{Name: "ffa", Options: risk.Options{"factors": min((i+3)%6, assets/3)}}
		if i == 0 {
			m.Estimator, m.Selector = session.Choice{Name: "ols"}, &session.Choice{Name: "exhaustive"}
		}
		study.Models = append(study.Models, m)
	}
	library, err := session.NewLibrary(builtin.Components()...)
	rt.Check(t, err)
	c, err := core.Orchestrator{Provider: library}.Run(t.Context(), study)
	rt.Check(t, err)
	for i := range c.Summaries { // or the chart of costs would differ from run to run
		c.Summaries[i].Seconds = 0.1 * float64(1+7*i%11)
	}
	return c
}

func isPage(f output.File) bool { return f.Name == "report.html" }

func pageOf(t *testing.T, c *core.Results) string {
	t.Helper()
	var page strings.Builder
	files := report.ResultFiles(c, output.CSV)
	rt.Check(t, files[slices.IndexFunc(files, isPage)].Write(&page))
	if broken := regexp.MustCompile(`.{0,60}(NaN|\bInf\b|Zgotmpl|%!)`).FindString(page.String()); broken != "" {
		t.Errorf("the page has %q", broken)
	}
	return page.String()
}

func wordsOf(page string) string {
	return html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, " "))
}

func TestThePageGivesTheFigures(t *testing.T) {
	c := backtestOf(t, 3, 15, 100)
	best, last := c.Summaries[0], c.Summaries[2]
	wantParts(t, wordsOf(pageOf(t, c)),
		"100 periods, 2020-03-01 to 2020-06-08, of 15 assets",
		fmt.Sprintf("3 %s %.2f %.3f −%.2f ± %.2f", last.Name, last.MeanLoglik, last.LoglikPerAsset,
			-last.Difference, last.DifferenceStderr),
		fmt.Sprintf("1 %s %.1f%% %.1f%%", best.Name, 100*best.Explained, 100*best.FactorShare),
		"市值 100%", "A week (14 windows)", "停牌 <i>3</i>", "every ffa", "ffa (factors = 4) half_life = 291 none")
}

func TestTheVerdictOwnsUpToTiesAndBias(t *testing.T) {
	c := backtestOf(t, 3, 12, 30)
	names := []any{`"` + c.Summaries[0].Name + `"`, `"` + c.Summaries[1].Name + `"`}
	for want, tied := range map[string][2]bool{
		"%[1]s forecasts risk best of 3 models":                {false, false},
		"%s scores highest, but %s cannot be told from it":     {true, false},
		"%[1]s scores highest, but 1 other model cannot be":    {false, true},
		"%[1]s scores highest, but 2 other models cannot be t": {true, true},
	} {
		c.Summaries[1].AmongBest, c.Summaries[2].AmongBest = tied[0], tied[1]
		wantParts(t, wordsOf(pageOf(t, c)), fmt.Sprintf(want, names...))
	}
	families := &c.Summaries[0].Horizons[0].Families
	for i := range families {
		families[i].Bias = 1.25 // 30 periods allow 1.258
	}
	wantParts(t, wordsOf(pageOf(t, c)), "No test portfolio shows a clear bias")
	families[len(families)-1].Bias = 1.5
	wantParts(t, wordsOf(pageOf(t, c)), "understates the risk of the minimum-variance portfolio", "was 1.50 times")
}

func TestThePageCopesWithLittle(t *testing.T) {
	for want, shape := range map[string][3]int{
		"the only model scored": {1, 12, 20}, "too few periods to judge": {2, 12, 1}, "of 3 assets": {7, 3, 2},
	} {
		wantParts(t, wordsOf(pageOf(t, backtestOf(t, shape[0], shape[1], shape[2]))), want)
	}
	c := backtestOf(t, 2, 12, 20)
	for i, want := range []string{"1 model did not finish", "No model finished"} {
		c.Records[i].Err = errors.New("it crashed\x1b[2J\u202e")
		c.Summaries = backtest.Compare(c.Records, c.PeriodsPerYear)
		wantParts(t, wordsOf(pageOf(t, c)), want, "stopped after 20 periods: it crashed\ufffd[2J\ufffd")
	}
}

func TestALongBacktestMakesASmallPage(t *testing.T) {
	const repeats = 100
	c := backtestOf(t, 30, 12, 100)
	dates := rt.Dates(100 * repeats)
	for i := range c.Records {
		periods := slices.Repeat(c.Records[i].Periods, repeats)
		for row := range periods {
			periods[row].Date = dates[row]
		}
		c.Records[i].Periods = periods
	}
	c.Summaries = backtest.Compare(c.Records, c.PeriodsPerYear)
	if size := len(pageOf(t, c)); size > 300_000 {
		t.Errorf("the page has %d bytes", size)
	}
}

func TestChartsShowWhatVariesAndNameWhatTheyLeaveOut(t *testing.T) {
	c := backtestOf(t, 8, 15, 30)
	const straggler, counts = `Too far behind to be drawn: "model 2"`, "The number of factors, where it varied"
	if words := wordsOf(pageOf(t, c)); strings.Contains(words, straggler) || strings.Contains(words, counts) {
		t.Errorf("nothing is far behind or varies, but the page says:\n%s", words)
	}
	c.Records[7].Periods[0].Loglik -= 1e6
	for _, r := range c.Records {
		r.Periods[10].Factors++
	}
	c.Summaries = backtest.Compare(c.Records, c.PeriodsPerYear)
	wantParts(t, wordsOf(pageOf(t, c)), straggler, counts)
}
