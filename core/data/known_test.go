package data_test

import (
	"fmt"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/data"
)

func TestMonthEndRowsAreNotKnownBeforeTheirDates(t *testing.T) {
	const monthEnds = "date,asset,x 2020-12-31,A,1 2021-01-31,A,2 2021-02-28,A,3 2021-05-31,A,4" // 2021's are days of rest
	months := []string{"01-29", "02-26", "03-31", "04-30", "05-28", "06-30"}
	for _, c := range []struct {
		name, rows string
		lag        int
		closes     []string
		want       []float64
		warnings   int
	}{
		{"daily", monthEnds, 0, []string{"01-28", "01-29", "02-01"}, []float64{1, 1, 2}, 0},
		{"up to Friday", monthEnds, 0, []string{"01-28", "01-29"}, []float64{1, 1}, 0},
		{"weekly", monthEnds, 0, []string{"05-21", "05-28", "06-04"}, []float64{3, 3, 4}, 0},
		{"monthly", monthEnds, 0, months, []float64{1, 2, 3, 3, 3, 4}, 1},
		{"monthly, with a lag", monthEnds, 1, months, []float64{1, 2, 3, 3, 3, 4}, 0},
		{"dated as the returns", "date,asset,x 2021-01-29,A,2 2021-03-31,A,3", 0, months, []float64{2, 2, 3}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			returns := "date,A"
			for _, date := range c.closes {
				returns += " 2021-" + date + ",-0.01"
			}
			block := styles(t, data.AsGiven, c.rows)
			block.Lag = c.lag
			block.AssetColumn = "asset"
			spec := study(t, data.Log, returns, block)
			spec.Fields = []data.Field{{Name: "x", Source: block.Source, Lag: c.lag}}
			panel := mustLoad(t, spec)
			const late = "3 month-end dates after the month's last close, so those rows count a period late (2021-01-31 from " +
				"2021-02-26); if they were known at that close, date them as the returns are dated (2021-01-29)"
			all := fmt.Sprint(panel.Warnings)
			if strings.Count(all, "month-end") != c.warnings || strings.Count(all, late) != c.warnings {
				t.Errorf("want %d warnings of late rows, got %s", c.warnings, all)
			}
			view := mustView(t, panel, "x")
			for period, want := range c.want {
				checkClose(t, []float64{mustAt(t, view, period).Values.At(0, 0), panel.Fields()["x"].At(period, 0)}, want, want)
			}
		})
	}
}

func TestExposuresThatStopEarlyAreReported(t *testing.T) {
	block := styles(t, data.AsGiven, "date,asset,x 2021-01-01,A,1 2021-01-08,A,2 2021-01-15,A,3")
	moves := func(day int) float64 { return 0.01 * float64(day%3-1) }
	checkWarns(t, mustLoad(t, study(t, data.Log, series(29, moves), block)))
	checkWarns(t, mustLoad(t, study(t, data.Log, series(30, moves), block)), "stops on 2021-01-15")
}

// The returns reorder the file's rows, which the blocks that share it must not see.
func TestBlocksThatShareAFile(t *testing.T) {
	for _, rows := range []string{
		"date,A,B 2021-01-06,4,8 2021-01-04,1,2 2021-01-05,2,4",
		"date,asset,close 2021-01-06,A,4 2021-01-04,A,1 2021-01-05,A,2 2021-01-04,B,2 2021-01-06,B,8 2021-01-05,B,4",
	} {
		spec := study(t, data.Prices, rows)
		spec.Blocks = []data.Block{{Name: "x", Source: spec.Returns.Source, Standardize: data.AsGiven}}
		spec.Fields = []data.Field{{Name: "price", Source: spec.Returns.Source}}
		panel := mustLoad(t, spec)
		checkClose(t, panel.Fields()["price"].Row(0), 2, 4)
		checkClose(t, mustAt(t, mustView(t, panel, "x"), 1).Values.Row(0), 4, 8)
		if len(panel.Readings[2].Inputs) != 1 {
			t.Errorf("the field was read from %v", panel.Readings[2].Inputs)
		}
	}
}
