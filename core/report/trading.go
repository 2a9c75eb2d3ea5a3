package report

import (
	"math"
	"strconv"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/internal/grid"
)

// The tables of a job that trades.
const (
	weightsTable = "weights"
	returnsTable = "returns"
	targetTable  = "target"
)

var tradingTables = []string{weightsTable, returnsTable, targetTable}

// traded shows what the jobs that trade have in common.
type traded struct {
	core.JobResult
	*core.Portfolios
	title   string
	against string // what the benchmark is called; empty if there is none
}

func (t traded) simulated() bool { return len(t.Ledger.Dates) > 0 }

func (t traded) last() core.Rebalance { return t.Rebalances[len(t.Rebalances)-1] }

// forecastRisk is annual: over the periods held or, if there are none, of the one portfolio.
func (t traded) forecastRisk() float64 {
	if t.simulated() {
		return t.Deviation(t.Forecast)
	}
	return t.Deviation([]float64{t.last().Risk})
}

// riskName is what the job keeps low.
func (t traded) riskName() string {
	if t.against != "" {
		return "tracking error"
	}
	return "volatility"
}

// excess returns the annual mean of the net returns less the benchmark's.
func (t traded) excess() float64 {
	sum, n := 0.0, 0.0
	for _, r := range t.Active(t.Ledger.Net) {
		if !math.IsNaN(r) {
			sum, n = sum+r, n+1
		}
	}
	return sum / n * t.Ledger.PeriodsPerYear
}

// summary returns the job's entry in summary.json.
func (t traded) summary() object {
	names := 0
	for _, r := range t.Rebalances {
		names = max(names, len(r.After.Assets))
	}
	s := object{"names": names, "forecast_risk": number(t.forecastRisk()), "seconds": number(t.Seconds)}
	if !t.simulated() {
		s["date"], s["traded"] = data.FormatDate(t.last().Decided), number(t.last().Traded)
		return s
	}
	p, dates := t.Ledger.Performance(), t.Ledger.Dates
	s["from"], s["to"] = data.FormatDate(dates[0]), data.FormatDate(dates[len(dates)-1])
	s["days"], s["rebalances"] = len(dates), len(t.Rebalances)
	s["return"], s["gross_return"], s["volatility"] = number(p.Return), number(p.GrossReturn), number(p.Volatility)
	s["sharpe"], s["max_drawdown"], s["turnover"] = number(p.Sharpe), number(p.MaxDrawdown), number(p.Turnover)
	if t.against != "" {
		s["tracking_error"] = number(t.Deviation(t.Constant))
		s["drifting_tracking_error"] = number(t.Deviation(t.Active(t.Ledger.Gross)))
		s["excess_return"] = number(t.excess())
	}
	return s
}

func tradingSettings(t core.Trading) object {
	settings := object{"rebalance_every": t.RebalanceEvery, "cost": t.Cost}
	if !t.From.IsZero() {
		settings["from"] = data.FormatDate(t.From)
	}
	if !t.To.IsZero() {
		settings["to"] = data.FormatDate(t.To)
	}
	return settings
}

func (t traded) files(format output.Format) []output.File {
	if !t.simulated() {
		return []output.File{t.targetFile(format)}
	}
	return []output.File{t.weightsFile(format), t.returnsFile(format)}
}

func (t traded) targetFile(format output.Format) output.File {
	columns := []output.Column{output.Text("asset"), output.Float("weight"), output.Float("held"), output.Float("trade")}
	return format.Table(t.Name+"_"+targetTable, columns, func(yield func([]any) bool) {
		for p := range t.last().Before.Beside(t.last().After) {
			if !yield([]any{t.Assets[p.Asset], p.To, p.From, p.To - p.From}) {
				return
			}
		}
	})
}

func (t traded) weightsFile(format output.Format) output.File {
	columns := []output.Column{output.Date("date"), output.Text("asset"), output.Float("weight")}
	return format.Table(t.Name+"_"+weightsTable, columns, func(yield func([]any) bool) {
		for _, r := range t.Rebalances {
			for i, asset := range r.After.Assets {
				if !yield([]any{r.First, t.Assets[asset], r.After.Weights[i]}) {
					return
				}
			}
		}
	})
}

func (t traded) returnsFile(format output.Format) output.File {
	columns := []output.Column{
		output.Date("date"), output.Float("gross"), output.Float("net"),
		output.Float("turnover"), output.Float("forecast_risk"),
	}
	if t.against != "" {
		columns = append(columns, output.Float(t.against))
	}
	return format.Table(t.Name+"_"+returnsTable, columns, func(yield func([]any) bool) {
		for i, date := range t.Ledger.Dates {
			row := []any{date, t.Ledger.Gross[i], t.Ledger.Net[i], t.Ledger.Turnover[i], t.Forecast[i]}
			if t.against != "" {
				row = append(row, t.Benchmark[i])
			}
			if !yield(row) {
				return
			}
		}
	})
}

// keyFigures returns a label and a figure in each row, for the terminal and the page alike.
func (t traded) keyFigures() (rows [][]string) {
	add := func(label, figure string) {
		if figure != missing {
			rows = append(rows, []string{label, figure})
		}
	}
	p, forecast := t.Ledger.Performance(), percent(t.forecastRisk(), 2)
	switch {
	case !t.simulated():
		add("forecast "+t.riskName(), forecast)
		add("bought plus sold", percent(t.last().Traded, 1))
	case t.against != "":
		add("tracking error", percent(t.Deviation(t.Constant), 2))
		add("with drifting weights", percent(t.Deviation(t.Active(t.Ledger.Gross)), 2))
		add("forecast", forecast)
		add("excess return after costs", percent(t.excess(), 2))
	default:
		add("volatility", percent(p.Volatility, 2))
		add("forecast", forecast)
		add("return after costs", percent(p.Return, 2))
		add("Sharpe ratio", fixed(p.Sharpe, 2))
		add("deepest drawdown", percent(p.MaxDrawdown, 1))
	}
	if len(t.Rebalances) > 1 {
		add("turnover a year", percent(p.Turnover, 0))
	}
	add("names held", strconv.Itoa(len(t.last().After.Assets)))
	return rows
}

// extent says when the job traded.
func (t traded) extent() string {
	if !t.simulated() {
		return "Chosen at the close of " + data.FormatDate(t.last().Decided)
	}
	dates, how := t.Ledger.Dates, "bought once"
	if len(t.Rebalances) > 1 {
		how = "chosen " + count(len(t.Rebalances), "time")
	}
	return "Held from " + data.FormatDate(dates[0]) + " to " + data.FormatDate(dates[len(dates)-1]) + ", and " + how
}

func (t traded) paragraphs() []string {
	rows := append(t.keyFigures(), []string{"time", duration(t.Seconds)})
	for _, row := range rows {
		row[0] = capitalised(row[0])
	}
	return []string{grid.Grid{Title: t.extent(), Header: []string{t.Kind, t.Name}, Rows: rows}.Figures()}
}

// cumulative returns the growth of returns in percent. One that is NaN counts as zero.
func cumulative(returns []float64) []float64 {
	known := make([]float64, len(returns))
	for i, r := range returns {
		if !math.IsNaN(r) {
			known[i] = r
		}
	}
	values := portfolio.Compound(known)
	for i, value := range values {
		values[i] = 100 * (value - 1)
	}
	return values
}
