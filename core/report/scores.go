package report

import (
	"iter"
	"math"
	"strings"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/score"
)

func scoresFile(records []backtest.Record, format Format) File {
	columns := []column{
		{"date", dateType}, {"model", textType}, {"loglik", floatType}, {"fit_loglik", floatType}, {"assets", intType},
		{"selected", textType}, {"minvar_return", floatType}, {"minvar_forecast_vol", floatType}, {"refitted", boolType},
		{"iterations", intType}, {"converged", boolType}, {"thin", intType},
		{"factors", intType}, {"minvar_turnover", floatType}, {"factor_share", floatType}, {"explained", floatType},
	}
	for family := range score.Families {
		columns = append(columns, column{family.String() + "_z2", floatType}, column{family.String() + "_qlike", floatType})
	}
	return format.file(scoresTable, columns, scoreRows(records))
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
