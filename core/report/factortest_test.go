package report_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/report/output"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// factorTestOf tests fixed exposures, of which only the first foretells returns.
func factorTestOf(t *testing.T, factors, periods int) *core.Results {
	t.Helper()
	const assets = 60
	x, returns, names := rt.Normals(1, assets, factors), rt.Normals(2, periods, assets), rt.Names("a", assets)
	returns.Apply(func(_, asset int, r float64) float64 { return 0.02*r + 0.002*x.At(asset, 0) }, returns)
	panel, err := data.NewPanel(rt.Dates(periods), names, returns)
	rt.Check(t, err)
	columns := slices.Concat(awkwardFactors, awkwardModels, rt.Names("factor ", factors))[:factors]
	rt.Check(t, panel.AddExposures(data.Exposures{Name: "styles", Assets: names, Columns: columns, Values: x}))
	labels := slices.Repeat(awkwardModels, assets/len(awkwardModels))
	rt.Check(t, panel.AddIndustries(data.Industries{Name: "sector", Assets: names, Labels: labels}))
	job := core.FactorTest{
		Name: "all", DoubleSort: columns[1:2],
		Cost: 0.001, Rebalance: factortest.Schedule{Periods: 20},
	}
	c, err := core.Orchestrator{}.Run(t.Context(), core.Study{Panel: panel, Jobs: []core.Job{job}})
	rt.Check(t, err)
	return c
}

func TestAFactorTestsFilesAgree(t *testing.T) {
	const periods = 150
	c := factorTestOf(t, 3, periods)
	wantParts(t, table(t, c), `Of 3 factors, only "市值" foretells returns beyond chance.`)
	files := contents(t, report.ResultFiles(c, output.CSV))
	var summary struct {
		Tests map[string]map[string]struct {
			RankIC float64 `json:"rank_ic"`
			Equal  struct {
				LongShort struct{ Mean float64 } `json:"long_short"`
			}
		} `json:"factor_tests"`
	}
	rt.Check(t, json.Unmarshal([]byte(files["summary.json"]), &summary))
	meanOf := func(file, factor, heading string) float64 {
		rows, err := csv.NewReader(strings.NewReader(files[file])).ReadAll()
		rt.Check(t, err)
		var sum, n float64
		for _, row := range rows[1:] {
			if value, err := strconv.ParseFloat(row[slices.Index(rows[0], heading)], 64); row[1] == factor {
				rt.Check(t, err)
				sum, n = sum+value, n+1
			}
		}
		return sum / n
	}
	rt.Equal(t, "the factors", len(summary.Tests["all"]), 3)
	for name, f := range summary.Tests["all"] {
		rt.Near(t, "the rank IC", meanOf("all_ic.csv", name, "rank_ic"), f.RankIC, 1e-15)
		rt.Near(t, "the return", meanOf("all_quantiles.csv", name, "long_short"), f.Equal.LongShort.Mean, 1e-15)
	}
}

func TestNinetySixTearSheetsInChromium(t *testing.T) {
	browser, path := openChromium(t), filepath.Join(t.TempDir(), "report.html")
	written := pageOf(t, factorTestOf(t, 96, 400))
	if len(written) > 3<<20 {
		t.Errorf("the page has %d bytes", len(written))
	}
	rt.Check(t, os.WriteFile(path, []byte(written), 0o666))
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	rt.Check(t, chromedp.Do(browser, chromedp.EmulateViewport(900, 900), chromedp.Navigate(address.String())))
	ask := func(expression string) string {
		answer, err := chromedp.Run(browser, chromedp.Evaluate[string](fmt.Sprintf(
			"(all => String(%s))(selector => [...document.querySelectorAll(selector)])", expression)))
		rt.Check(t, err)
		return answer
	}
	const opened = `all("details[open] > summary bdi").map(e => e.textContent)`
	rt.Equal(t, "the sheets", ask(`all("details").length`), "96")
	rt.Equal(t, "the open one", ask(opened), awkwardFactors[0])
	rt.Equal(t, "its charts", ask(`all("details[open] .plot").length`), "8")
	rt.Equal(t, "markup from a name", ask(`all("script, img, td h2").length`), "0")

	ask(fmt.Sprintf(`all("a").find(a => a.textContent === %q).click()`, awkwardModels[1]))
	rt.Equal(t, "those open after following a link", ask(opened), awkwardFactors[0]+","+awkwardModels[1])
	rt.Equal(t, "too wide", ask(`document.documentElement.scrollWidth > innerWidth`), "false")
}
