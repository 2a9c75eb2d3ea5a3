package report

import (
	"iter"
	"math"
	"strings"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/score"
)

func scoresFile(records []backtest.Record, format output.Format) output.File {
	columns := []output.Column{
		output.Date("date"), output.Text("model"), output.Float("loglik"), output.Float("fit_loglik"), output.Int("assets"),
		output.Text("selected"), output.Float("minvar_return"), output.Float("minvar_forecast_vol"), output.Bool("refitted"),
		output.Int("iterations"), output.Bool("converged"), output.Int("thin"),
		output.Int("factors"), output.Float("minvar_turnover"), output.Float("factor_share"), output.Float("explained"),
	}
	for family := range score.Families {
		columns = append(columns, output.Float(family.String()+"_z2"), output.Float(family.String()+"_qlike"))
	}
	return format.Table(scoresTable, columns, scoreRows(records))
}

func scoreRows(records []backtest.Record) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		var row []any
		for _, record := range records {
			for t, p := range record.Periods {
				if t == 0 {
					p.Turnover = math.NaN()
				}
				row = append(row[:0],
					p.Date, record.Name, p.Loglik, p.FitLoglik, p.Assets, strings.Join(p.Selected, ";"),
					p.MinVarReturn, p.MinVarVolatility, p.Refitted, p.Iterations, p.Converged, p.Thin,
					p.Factors, p.Turnover, p.Explanation.FactorShare(), p.Explanation.Explained())
				for _, tally := range p.Tallies {
					row = append(row, tally.MeanZSquare(), tally.QLIKE())
				}
				if !yield(row) {
					return
				}
			}
		}
	}
}
