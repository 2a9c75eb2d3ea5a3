package data_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"hyfa.dev/hyfa/core/data"
)

// export returns four weeks of six assets from a Monday. closedRow makes a weekend's cells from Friday's;
// if it is nil, weekends have no rows. The first asset lacks its value on the first Friday.
func export(kind data.Kind, closedRow func(friday string) string) string {
	rows, cells := "date,A,B,C,D,E,F", ""
	for day := range 28 {
		date := time.Date(2021, 1, 4+day, 0, 0, 0, 0, time.UTC).Format(" 2006-01-02")
		if day%7 >= 5 {
			if closedRow != nil {
				rows += date + closedRow(cells)
			}
			continue
		}
		cells = ""
		for asset := range 6 {
			value := float64((day+asset)%4-1) / 100
			if kind == data.Prices {
				value += 10
			}
			if cells += ","; day != 4 || asset != 0 {
				cells += fmt.Sprint(value)
			}
		}
		rows += date + cells
	}
	return rows
}

func closedRuns(p *data.Panel) (runs []string) {
	for _, c := range p.Changes {
		if c.Kind == data.Closed {
			runs = append(runs, fmt.Sprint(data.FormatDate(c.From), " ", data.FormatDate(c.To), " ", c.Value))
		}
	}
	return runs
}

func TestCalendarDayExportsGiveTheCleanPanel(t *testing.T) {
	blank := func(string) string { return ",,,,,," }
	zeros := func(string) string { return ",0,0,0,0,0,0" }
	for name, c := range map[string]struct {
		kind      data.Kind
		closedRow func(string) string
	}{
		"blank prices":   {data.Prices, blank},
		"zero prices":    {data.Prices, zeros},
		"carried prices": {data.Prices, func(friday string) string { return friday }},
		"blank returns":  {data.Simple, blank},
		"zero returns":   {data.Log, zeros},
	} {
		t.Run(name, func(t *testing.T) {
			whole := func(p *data.Panel) string { return fmt.Sprint(p.Dates, p.Returns.Data, p.Spans, p.PeriodsPerYear) }
			clean := mustLoad(t, study(t, c.kind, export(c.kind, nil)))
			got := mustLoad(t, study(t, c.kind, export(c.kind, c.closedRow)))
			if whole(got) != whole(clean) || got.PeriodsPerYear != 252 {
				t.Errorf("got %s, want %s", whole(got), whole(clean))
			}
			if c.kind == data.Prices && (len(got.Spans) != 1 || got.Spans[0].Span != 2) {
				t.Errorf("Thursday to Monday spans %v, want two periods", got.Spans)
			}
			if runs := closedRuns(got); len(runs) != 4 || runs[0] != "2021-01-09 2021-01-10 2" {
				t.Errorf("reported %q", runs)
			}
		})
	}
}

func TestWhichRowsAreClosed(t *testing.T) {
	for name, c := range map[string]struct {
		rows       string
		unscreened bool
		want       []string
	}{
		"a lone asset's gap":   {rows: "date,A 20210104,10 20210105, 20210106,12"},
		"alone so far":         {rows: "date,A,B 20210104,10, 20210105,, 20210106,12,5"},
		"four that stand":      {rows: "date,A,B,C,D,E 20210104,1,2,3,4,5 20210105,1,2,3,4, 20210106,2,3,4,5,6"},
		"one that moves":       {rows: "date,A,B,C,D,E,F 20210104,1,2,3,4,5,6 20210105,1,2,3,4,5,7"},
		"taken as given":       {rows: "date,A,B,C,D,E 20210104,1,2,3,4,5 20210105,1,2,3,4,5", unscreened: true},
		"blank, even as given": {"date,A,B 20210104,1,2 20210105,, 20210106,2,3", true, []string{"2021-01-05 2021-01-05 1"}},
		"before any price":     {"date,A 20210104, 20210105,1 20210106,2", false, []string{"2021-01-04 2021-01-04 1"}},
	} {
		spec := study(t, data.Prices, c.rows)
		spec.Returns.Unscreened = c.unscreened
		if got := closedRuns(mustLoad(t, spec)); !slices.Equal(got, c.want) {
			t.Errorf("%s: closed on %q, want %q", name, got, c.want)
		}
	}
}

func TestAMarketThatNeverOpensIsRefused(t *testing.T) {
	_, err := data.Load(t.Context(), study(t, data.Log, "date,A,B,C,D,E 20210104,0,0,0,0,0 20210105,,,,,"))
	checkBlame(t, err, "returns.path", "no date on which")
}
