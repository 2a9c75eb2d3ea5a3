package core_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestRecentRowsServeAsWholeFilesDo(t *testing.T) {
	for _, model := range []core.Model{
		nightlyModel("hfa", risk.Options{"factors": 5}, "greedy"),
		nightlyModel("crosssection", risk.Options{"market_value": "cap"}, ""),
		nightlyModel("capm", risk.Options{"market": "index"}, ""),
	} {
		t.Run(model.Name, func(t *testing.T) {
			t.Parallel()
			const rowsANight = 2
			o, whole, recent := orchestrator(t, 1), newNight(t, model, firstNight), newNight(t, model, firstNight)
			whole.Backtest.RefitEvery, recent.Backtest.RefitEvery = 5, 5 // so that some rows wait
			want, got := update(t, o, whole.Study, nil), update(t, o, recent.Study, nil)
			recent.vendor.Recent = rowsANight + 1
			for rows := firstNight + rowsANight; rows <= lastNight; rows += rowsANight {
				recent.vendor.Reversed = !recent.vendor.Reversed
				whole.write(rows)
				recent.write(rows)
				want, got = update(t, o, whole.Study, want), update(t, o, recent.Study, got)
				rt.Equal(t, "the reason to start again", got.Restart, "")
				rt.Equal(t, fmt.Sprint("the walk after ", rows), got.State.Checkpoint, want.State.Checkpoint)
			}
			rt.Equal(t, "the first note", filepath.Base(got.Notes[0]),
				"prices.csv was completed with 109 rows from the saved state")
		})
	}
}

func TestARevisionInRecentRowsRefitsOnTheWholePast(t *testing.T) {
	o, n := orchestrator(t, 1), newNight(t, nightlyModel("hfa", risk.Options{"factors": 5}, "greedy"), revisedRows)
	first, updates := update(t, o, n.Study, nil), map[int]*core.Updated{}
	for _, n.vendor.Recent = range []int{0, 5} {
		n.write(revisedRows + 1)
		n.edit("prices", `^(2020-04-05,)[^,]*`, "${1}100.001")
		updates[n.vendor.Recent] = update(t, o, n.Study, first)
	}
	rt.Equal(t, "the reason to start again", updates[5].Restart, "the returns changed, first on 2020-04-05")
	rt.Equal(t, "the model", updates[5].Fitted.Model, updates[0].Fitted.Model)
}

func TestRecentRowsMustGoOnFromTheState(t *testing.T) {
	for want, change := range map[string]func(*night){
		"give it the prices of 2020-04-06 too": func(n *night) { n.edit("prices", `^2020-04-0[1-6].*\n`, "") },
		"ends on 2020-04-05, but the saved state has its rows up to 2020-04-06": func(n *night) {
			n.edit("caps", `^2020-04-0[67].*\n`, "")
		},
		"use the same identifiers": func(n *night) { n.edit("prices", `,a`, ",b") },
		"is not as frequent":       func(n *night) { n.edit("prices", `^2020-04-0[2-6].*\n`, "") },
	} {
		o, n := orchestrator(t, 1), newNight(t, nightlyModel("ffa", risk.Options{"factors": 2}, ""), revisedRows)
		request := core.Update{From: update(t, o, n.Study, nil).State}
		n.vendor.Recent = 7
		n.write(revisedRows + 1)
		change(n)
		_, err := o.Update(t.Context(), n.Study, request)
		rt.Fails(t, err, want)
	}
}

func TestReturnsNeedNoOldRowButASkippedDayIsSaid(t *testing.T) {
	path := filepath.Join(t.TempDir(), "returns.csv")
	study := core.Study{Models: []core.Model{nightlyModel("ffa", risk.Options{"factors": 0}, "")}}
	study.Data.Returns = data.Returns{Path: path, Kind: data.Simple}
	var last *core.Updated
	for _, night := range []struct {
		rows, restart     string
		periods, warnings int
	}{
		{"2024-01-03,.01,-.02\n2024-01-04,-.01,.01\n2024-01-05,.02,.01", "", 3, 0},
		{"2024-01-08,.03,-.01", "", 4, 0}, // a Monday
		{"2024-01-10,.01,.02", "", 5, 1},
		{"2024-01-09,-.02,.01\n2024-01-10,.01,.02", "the returns gained a past row, dated 2024-01-09", 6, 1},
		{"2024-01-10,,\n2024-01-11,.01,-.02", "", 7, 0}, // as worked out from two days' prices
	} {
		rt.Check(t, os.WriteFile(path, []byte("date,a,b\n"+night.rows+"\n"), 0o600))
		last = update(t, orchestrator(t, 1), study, last)
		rt.Equal(t, night.rows, []any{last.Restart, last.Fitted.Periods, len(last.Fitted.Warnings)},
			[]any{night.restart, night.periods, night.warnings})
	}
}
