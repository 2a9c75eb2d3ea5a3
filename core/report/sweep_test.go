package report_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// sweepOf gives the models made-up scores, by which the last wins the first 20 periods and the third the other 21.
func sweepOf(t *testing.T, models int) *core.Results {
	t.Helper()
	c := backtestOf(t, 2, 12, 41)
	template := c.Records[1]
	c.Records, c.Audit.Models = nil, nil
	for i := range models {
		r := template
		r.Name, r.Periods = fmt.Sprintf("m<%d>", i), append([]backtest.Period{}, r.Periods...)
		r.Seconds, r.Warnings = float64(1+i%7), []string{"the same for all"}
		for row := range r.Periods {
			edge := 0.375 * float64(i)
			if row >= 20 {
				edge = -0.25 * math.Abs(float64(i-2))
			}
			r.Periods[row].Loglik = float64((7*i+3)*(row+2)*(row+2)%23)/8 + edge
		}
		options := risk.Options{"factors": 5 * (1 + i/2), "method": []string{"em", "<b>"}[i%2], "tolerance": 0.1}
		c.Records, c.Audit.Models = append(c.Records, r), append(c.Audit.Models, core.Model{
			Name: r.Name, Sweep: "m", Memory: risk.Memory{HalfLife: 60}, Estimator: session.Choice{Name: "e", Options: options},
		})
	}
	c.Summaries = backtest.Compare(c.Records, c.PeriodsPerYear)
	return c
}

// The expected figures are from NumPy, with the autocovariances summed lag by lag, and SciPy's spearmanr and t.
func TestASweepsFigures(t *testing.T) {
	type gap struct {
		Difference float64
		Stderr     float64 `json:"difference_stderr"`
	}
	var summary struct {
		Sweeps map[string]struct {
			Best           string
			Earlier, Later map[string]any
			Correlation    float64 `json:"rank_correlation"`
			Winner         struct {
				Model  string
				Rank   int     `json:"later_rank"`
				Best   gap     `json:"against_best"`
				Median gap     `json:"against_median"`
				P      float64 `json:"p_value"`
			}
			Options map[string][]struct {
				gap
				Value   any
				Best    string
				Earlier float64 `json:"earlier_difference"`
				Later   float64 `json:"later_difference"`
			}
		}
	}
	c := sweepOf(t, 6)
	files := contents(t, report.ResultFiles(c, output.CSV))
	rt.Check(t, json.Unmarshal([]byte(files["summary.json"]), &summary))
	s := summary.Sweeps["m"]
	rt.Equal(t, "the earlier half", s.Earlier,
		map[string]any{"from": "2020-03-01", "to": "2020-03-20", "days": 20.0, "best": "m<5>"})
	rt.Equal(t, "the later half", s.Later,
		map[string]any{"from": "2020-03-21", "to": "2020-04-10", "days": 21.0, "best": "m<2>"})
	w, low := s.Winner, s.Options["estimator.factors"][0]
	rt.Equal(t, "names and counts", []any{w.Model, w.Rank, len(s.Options), low.Value, low.Best},
		[]any{"m<5>", 3, 2, 5.0, "m<1>"})
	for _, pair := range [][2]float64{
		{w.Best.Difference, -0.732142857}, {w.Best.Stderr, 0.195219825}, {w.P, 0.028918117},
		{w.Median.Difference, 0.098214286}, {w.Median.Stderr, 0.07279496}, {s.Correlation, 0.441367415},
		{low.Difference, -0.457317073}, {low.Stderr, 0.422638469}, {low.Earlier, -1.4375}, {low.Later, -0.255952381},
	} {
		rt.Near(t, "a figure", pair[0], pair[1], 1e-8)
	}
	wantParts(t, files["sweeps.csv"],
		"sweep,model,mean_loglik,earlier_loglik,later_loglik,rank,earlier_rank,later_rank,estimator.factors,estimator.method",
		",1.1125,0.5,6,6,6,5,em m,m<1>,", ",3,4,2,5,<b> m,m<2>,", ",5,4,4,10,<b>")
	outcome := []string{
		"won the 20 periods to 2020-03-20, and ranks 3 of 6 in the 21 after",
		"by 0.73 ± 0.20 a period, which is more than chance would give", "+0.10 ± 0.07", "halves is 0.44",
	}
	wantParts(t, table(t, c), append(outcome, "│ estimator.factors │ 5 │ -0.46 ± 0.42 │ -1.44 │ -0.26 │")...)
	wantParts(t, wordsOf(pageOf(t, c)),
		append(outcome, "Sweep: m", "em m<2> 3 −0.19 ± 0.39 −1.15 0.00 <b> m<5> 3 best")...)
	contents(t, report.ResultFiles(c, output.Parquet))
}

func TestTheLaterHalfHasNoSayInTheWinner(t *testing.T) {
	c := sweepOf(t, 6)
	c.Records[0].Periods[20].Loglik += 1e3
	if s := c.Sweeps()[0]; s.Winner != 5 || s.Whole.Order[0] != 0 {
		t.Errorf("the winner is model %d, and the best overall %d", s.Winner, s.Whole.Order[0])
	}
}

func TestWhatCountsAsSwept(t *testing.T) {
	c := sweepOf(t, 6)
	models := c.Audit.Models
	models[0].Estimator, models[0].Memory = session.Choice{Name: "other", Options: risk.Options{"own": 1}}, risk.Memory{}
	models[1].Selector = &session.Choice{Name: "greedy", Options: risk.Options{"decay": 0.5}}
	models[2].Selector = &session.Choice{Name: "greedy", Options: risk.Options{"decay": 0.9}}
	models[3].Seed = math.MaxUint64
	models[4].Exposures, c.Records[4].Err = []string{"size"}, errors.New("it crashed")
	models[5].Sweep, models[5].Memory = "alone", risk.Memory{Window: 9}
	c.Summaries = backtest.Compare(c.Records, c.PeriodsPerYear)
	sweeps, got := c.Sweeps(), map[string][]any{}
	for _, option := range sweeps[0].Options {
		got[option.Name] = option.Values
	}
	rt.Equal(t, "the sweeps", len(sweeps), 1)
	rt.Equal(t, "the options", got, map[string][]any{
		"estimator": {"other", "e", "e", "e"}, "estimator.factors": {nil, 5.0, 10.0, 10.0},
		"estimator.method": {nil, "<b>", "em", "<b>"}, "seed": {"0", "0", "0", "18446744073709551615"},
		"selector": {nil, "greedy", "greedy", nil}, "selector.decay": {nil, 0.5, 0.9, nil},
	})
	wantParts(t, wordsOf(pageOf(t, c)), "leaves out 1 model that did not finish", "unset")
	contents(t, report.ResultFiles(c, output.Parquet))
}

func TestManyModelsMakeAShortReport(t *testing.T) {
	c := sweepOf(t, 300)
	printed, page := table(t, c), pageOf(t, c)
	wantParts(t, printed, "the best 20 of 300 models", "140 worse")
	wantParts(t, wordsOf(page), "the best 30 of 300 models", "more: the same for all")
	if lines := strings.Count(printed, "\n"); lines > 60 || len(page) > 200_000 {
		t.Errorf("the terminal gets %d lines, and the page has %d bytes", lines, len(page))
	}
}
