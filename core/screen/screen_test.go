package screen_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/screen"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const periods, assets = 100, 12

// quiet returns a market of log returns near 1%.
func quiet() rt.Market {
	returns := rt.Normals(1, periods, assets)
	returns.Scale(0.01, returns)
	return rt.Market{Returns: returns}
}

func panelOf(t *testing.T, market rt.Market) *data.Panel {
	panel := market.Panel(t)
	panel.Kind, panel.Unscreened = data.Log, false
	return panel
}

// story tells a tape's amendments as known:period=return/span, and its changes as kind@period.
func story(panel *data.Panel, tape *screen.Tape) (amendments, changes []string) {
	for _, a := range tape.Amendments {
		amendments = append(amendments, fmt.Sprintf("%d:%d=%v/%d", a.Known, a.Period, a.Return, a.Span))
	}
	for _, c := range tape.Changes {
		changes = append(changes, fmt.Sprintf("%s@%d", c.Kind, slices.Index(panel.Dates, c.From)))
	}
	return amendments, changes
}

func TestWhatIsAmendedAndWhen(t *testing.T) {
	for name, c := range map[string]struct {
		returns             map[int]float64 // of the first asset, by period
		market              map[int]float64 // of all the others
		amendments, changes []string
	}{
		"four zeros are trading": {returns: map[int]float64{20: 0, 21: 0, 22: 0, 23: 0}},
		"five are a halt, from the fifth on": {
			returns: map[int]float64{20: 0, 21: 0, 22: 0, 23: 0, 24: 0, 25: 0, 26: 0.05},
			amendments: []string{
				"24:20=NaN/1", "24:21=NaN/1", "24:22=NaN/1", "24:23=NaN/1", "24:24=NaN/1", "25:25=NaN/1", "26:26=0.05/7",
			},
			changes: []string{"halt@20"},
		},
		"a jump is bad once undone": {
			returns:    map[int]float64{70: 0.7, 73: -0.69},
			amendments: []string{"73:70=NaN/1", "73:73=NaN/1"}, changes: []string{"bad_print@70", "bad_print@73"},
		},
		"a slipped decimal point is bad at once": {
			returns:    map[int]float64{70: 2.3, 71: -2.3},
			amendments: []string{"70:70=NaN/1", "71:71=NaN/1"}, changes: []string{"bad_print@70", "bad_print@71"},
		},
		"a first-day jump": {
			returns: map[int]float64{0: math.Log(4.06)}, amendments: []string{"0:0=NaN/1"}, changes: []string{"bad_print@0"},
		},
		"a small jump is bad if undone at once": {
			returns:    map[int]float64{70: 0.3, 71: -0.3},
			amendments: []string{"71:70=NaN/1", "71:71=NaN/1"}, changes: []string{"bad_print@70", "bad_print@71"},
		},
		"news that is taken back stays": {
			returns: map[int]float64{70: 0.26, 71: -0.04, 72: -0.24}, changes: []string{"suspect@70"},
		},
		"one stock's crash stays": {
			returns: map[int]float64{70: -1.2, 71: 0.3}, changes: []string{"suspect@70", "suspect@71"},
		},
		"limit moves stay, unnoted": {returns: map[int]float64{70: math.Log(0.8), 71: math.Log(1.2), 72: math.Log(0.8)}},
		"a panic and its rebound stay": {
			returns: map[int]float64{70: -0.5, 71: 0.5}, market: map[int]float64{70: -0.2, 71: 0.15},
		},
		"a source of many bad prints loses trust": {
			returns:    map[int]float64{60: 0.5, 61: -0.5, 70: 0.5, 71: -0.5, 90: 0.5},
			amendments: []string{"61:60=NaN/1", "61:61=NaN/1", "71:70=NaN/1", "71:71=NaN/1", "90:90=NaN/1"},
			changes:    []string{"bad_print@60", "bad_print@61", "bad_print@70", "bad_print@71", "bad_print@90"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			market := quiet()
			for period, y := range c.market {
				market.Returns.SetRow(period, slices.Repeat([]float64{y}, assets))
			}
			for period, y := range c.returns {
				market.Returns.Set(period, 0, y)
			}
			panel := panelOf(t, market)
			amendments, changes := story(panel, screen.Run(panel, periods))
			rt.Equal(t, "the amendments", amendments, c.amendments)
			rt.Equal(t, "the changes", changes, c.changes)

			panel.Unscreened = true
			amendments, changes = story(panel, screen.Run(panel, periods))
			rt.Equal(t, "what an unscreened panel loses", len(amendments)+len(changes), 0)
		})
	}
}

func TestAFirstMonthMayGainHalf(t *testing.T) {
	market := quiet()
	market.Returns.Set(0, 0, math.Log(1.5))
	panel := panelOf(t, market)
	for periodsPerYear, want := range map[float64]string{252: "bad_print@0", 12: "suspect@0"} {
		panel.PeriodsPerYear = periodsPerYear
		_, changes := story(panel, screen.Run(panel, periods))
		rt.Equal(t, "the changes", changes, []string{want})
	}
}

func TestHaltsAreNotScoredButBadPrintsAre(t *testing.T) {
	market := quiet()
	market.Fill(2, 20, 26, 0)
	market.Returns.Set(40, 3, 5)
	tape := screen.Run(panelOf(t, market), periods)
	var unscored []int
	for period := range periods {
		if len(tape.Unscored(period)) > 0 {
			rt.Equal(t, "the asset", tape.Unscored(period), []int32{2})
			unscored = append(unscored, period)
		}
	}
	rt.Equal(t, "the periods", unscored, []int{24, 25, 26})
}

func TestListingsEnterAndDelistingsLeave(t *testing.T) {
	market := quiet()
	market.Fill(0, 0, 30, math.NaN())
	market.Fill(1, 50, periods, math.NaN())
	market.Fill(2, 0, periods, math.NaN())
	panel := panelOf(t, market)
	tape := screen.Run(panel, periods)
	rt.Equal(t, "the later moves", tape.Moves[assets-2:],
		[]screen.Move{{Known: 30, Asset: 0, In: true}, {Known: 59, Asset: 1}})
	amendments, changes := story(panel, tape)
	rt.Equal(t, "the amendments", amendments,
		[]string{"30:30=NaN/1", "31:31=NaN/1", "32:32=NaN/1", "33:33=NaN/1", "34:34=NaN/1"})
	rt.Equal(t, "the changes", changes, []string{"no_returns@-1", "listing@30", "delisting@50"})
	rt.Equal(t, "the warnings", screen.Warnings(tape.Changes), []string{"assets with no returns, left out: 1 (a2)"})
}

func TestUnchangedPricesAreNoHaltIfTheStatusSaysTrading(t *testing.T) {
	market := quiet()
	market.Fill(2, 20, 26, 0)
	panel := panelOf(t, market)
	panel.Traded = data.NewBits(periods, assets)
	for period := range periods {
		panel.Traded.Set(period, 2)
	}
	rt.Equal(t, "the amendments", len(screen.Run(panel, periods).Amendments), 0)
}
