package data_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
)

// threeAssets has rows separated by spaces, as all files in these tests do.
const threeAssets = "date,A,B,C 2021-01-04,0.01,-0.02,0 2021-01-05,-0.01,0.02,0.03 2021-01-06,0.02,0,-0.01"

func file(tb testing.TB, rows string) data.Source {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "file.csv")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(rows, " ", "\n")), 0o600); err != nil {
		tb.Fatal(err)
	}
	return data.Source{Path: path}
}

func study(tb testing.TB, kind data.Kind, rows string, blocks ...data.Block) data.Spec {
	return data.Spec{Returns: data.Returns{Source: file(tb, rows), Kind: kind}, Blocks: blocks}
}

func mustLoad(tb testing.TB, spec data.Spec) *data.Panel {
	tb.Helper()
	panel, err := data.Load(tb.Context(), spec)
	if err != nil {
		tb.Fatal(err)
	}
	return panel
}

func checkClose(t *testing.T, got []float64, want ...float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-8) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func checkBlame(t *testing.T, err error, setting, message string) {
	t.Helper()
	blamed, ok := errors.AsType[*risk.SettingError](err)
	if !ok || strings.Join(blamed.Path, ".") != setting || !strings.Contains(err.Error(), message) {
		t.Errorf("got %v; want %q blaming %s", err, message, setting)
	}
}

func checkWarns(t *testing.T, panel *data.Panel, messages ...string) {
	t.Helper()
	if !slices.EqualFunc(panel.Warnings, messages, strings.Contains) {
		t.Errorf("got warnings %q, want %q", panel.Warnings, messages)
	}
}

// series returns a file of one asset on consecutive days.
func series(days int, value func(day int) float64) string {
	rows := "date,A"
	for day := range days {
		rows += fmt.Sprintf(" %s,%v", time.Date(2021, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), value(day))
	}
	return rows
}

func alternating(size float64) func(int) float64 {
	return func(day int) float64 { return size * float64(1-day%2*2) }
}

func TestPricesBecomeLogReturnsInOrderOfDate(t *testing.T) {
	panel := mustLoad(t, study(t, data.Prices,
		"date,NA,TRUE,000001.SH,000001.SZ 2021-01-06,4,1,3,5 2021-01-05,2,2,3,5 2021-01-04,1,2,3,10"))
	if want := []string{"NA", "TRUE", "000001.SH", "000001.SZ"}; !slices.Equal(panel.Assets, want) {
		t.Errorf("got assets %q", panel.Assets)
	}
	if len(panel.Dates) != 2 || !panel.Dates[0].Equal(time.Date(2021, 1, 5, 0, 0, 0, 0, time.UTC)) {
		t.Errorf("got dates %v", panel.Dates)
	}
	checkClose(t, panel.Returns.Row(0), math.Ln2, 0, 0, -math.Ln2)
	checkClose(t, panel.Returns.Row(1), math.Ln2, -math.Ln2, 0, 0)
}

func TestPercentIsDividedOnce(t *testing.T) {
	checkClose(t, mustLoad(t, study(t, data.Percent, "date,A,B 2021-01-04,1.5,-2%")).Returns.Row(0), 0.015, -0.02)
	checkClose(t, mustLoad(t, study(t, data.Simple, "date,A,B 2021-01-04,0.015,-2%")).Returns.Row(0), 0.015, -0.02)
}

func TestColumnsThatAreNoAssets(t *testing.T) {
	panel := mustLoad(t, study(t, data.Log, ",Date,A,,note 0,2021-01-04,0.01,,ok 1,2021-01-05,-0.01,,"))
	if !slices.Equal(panel.Assets, []string{"A"}) {
		t.Errorf("got assets %q", panel.Assets)
	}
	checkWarns(t, panel, "1 column of text (note)")
}

func TestRefusedReturns(t *testing.T) {
	of := func(values ...float64) string { return series(len(values), func(i int) float64 { return values[i] }) }
	for _, c := range []struct {
		kind                   data.Kind
		rows, setting, message string
	}{
		{"price", threeAssets, "kind", `did you mean "prices"?`},
		{data.Prices, of(0.01, -0.02, 0.01), "kind", "line 3, column A: -0.02 cannot be a price"},
		{data.Simple, of(10, 10.1, 10.2), "kind", "looks like prices"},
		{data.Percent, of(10, 10.1, 10.2), "kind", "looks like prices"},
		{data.Log, series(30, func(day int) float64 { return 0.05 + float64(day)/1000 }), "kind", "looks like prices"},
		{data.Log, series(30, alternating(0.8)), "kind", `kind = "percent"`},
		{data.Simple, of(0.5, -1.5), "kind", "line 3, column A: -1.5 would be a loss of over 100%"},
		{data.Prices, of(10), "path", "only one date"},
		{data.Log, threeAssets + " 2021-01-04,0,0,0", "path", "2021-01-04 on both line 2 and line 5"},
		{data.Log, "date,A,B,A 2021-01-04,0,0,0", "path", `"A" heads both column 2 and column 4`},
		{data.Log, "date,,B 2021-01-04,0.1,0", "path", "column 2 has values but no name"},
		{data.Log, "date,A 03/04/2021,0", "date_format", `"dmy" or "mdy"`},
	} {
		_, err := data.Load(t.Context(), study(t, c.kind, c.rows))
		checkBlame(t, err, "returns."+c.setting, c.message)
	}
}

func TestUnusualReturnsAreAccepted(t *testing.T) {
	listing := func(day int) float64 {
		if day == 0 {
			return 19.43
		}
		return alternating(0.1)(day)
	}
	checkWarns(t, mustLoad(t, study(t, data.Simple, series(30, listing))))
	checkWarns(t, mustLoad(t, study(t, data.Simple, series(3, func(int) float64 { return 0.01 }))))
	checkWarns(t, mustLoad(t, study(t, data.Percent, series(30, alternating(2)))))
	checkWarns(t, mustLoad(t, study(t, data.Prices, series(30, func(int) float64 { return 0.0004 }))))
	checkWarns(t, mustLoad(t, study(t, data.Percent, series(30, alternating(0.01)))), `kind = "simple"`)
}

func TestPeriodsPerYear(t *testing.T) {
	start := time.Date(2021, 1, 4, 0, 0, 0, 0, time.UTC) // a Monday
	weekday := func(i int) time.Time { return start.AddDate(0, 0, i/5*7+i%5) }
	for want, date := range map[float64]func(int) time.Time{
		252:      weekday,
		365:      func(i int) time.Time { return start.AddDate(0, 0, i) },
		52:       func(i int) time.Time { return start.AddDate(0, 0, 7*i) },
		12:       func(i int) time.Time { return start.AddDate(0, i, 0) },
		4:        func(i int) time.Time { return start.AddDate(0, 3*i, 0) },
		1:        func(i int) time.Time { return start.AddDate(i-100, 0, 0) },
		4 * 252:  func(i int) time.Time { return weekday(i / 4).Add(time.Duration(10+i%4) * time.Hour) },
		24 * 365: func(i int) time.Time { return start.Add(time.Duration(i) * time.Hour) },
	} {
		rows := "date,A"
		for i := range 200 {
			rows += " " + date(i).Format(time.RFC3339) + ",0"
		}
		spec := study(t, data.Log, rows)
		if got := mustLoad(t, spec).PeriodsPerYear; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
		spec.Returns.PeriodsPerYear = 244
		if got := mustLoad(t, spec).PeriodsPerYear; got != 244 {
			t.Errorf("got %v, although the study says 244", got)
		}
	}
}

func TestTypedDatesMatchThoseOfFiles(t *testing.T) {
	for typed, rows := range map[string]string{
		"2021-01-04":                "2021-01-04T16:00:00-05:00,0 2021-01-05T16:00:00-05:00,0",
		"2021-01-04T00:00:00+08:00": "2021-01-04T00:00:00+08:00,0 2021-01-05T00:00:00+08:00,0",
		"2021-01-04 09:30":          "2021-01-04T09:30,0 2021-01-04T10:30,0",
		"2021-01-04T09:30-05:00":    "2021-01-04T14:30Z,0 2021-01-04T10:30-05:00,0",
	} {
		want := mustLoad(t, study(t, data.Log, "date,A "+rows)).Dates[0]
		for _, text := range []string{typed, data.FormatDate(want)} {
			if got, err := data.ParseDate(text); err != nil || !got.Equal(want) {
				t.Errorf("%q is %v, %v; want %v", text, got, err, want)
			}
		}
	}
	if got, err := data.ParseDate("03/04/2021"); err == nil {
		t.Errorf("an ambiguous date is read as %v", got)
	}
}
