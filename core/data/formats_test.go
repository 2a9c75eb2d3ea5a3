package data_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/data"
)

const gappyPrices = "date,000001,NA 2021-03-12,10,4 2021-03-15,,5 2021-03-16,12,2.5"

func folder(tb testing.TB, files map[string]string) string {
	dir := tb.TempDir()
	for name, rows := range files {
		if err := os.Rename(file(tb, rows).Path, filepath.Join(dir, name)); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

func prices(source data.Source) data.Spec {
	return data.Spec{Returns: data.Returns{Source: source, Kind: data.Prices}}
}

func TestEveryFormatGivesTheSamePanel(t *testing.T) {
	dir := folder(t, map[string]string{
		"000001.csv": "Date,Close,Adj_Close 2021-03-12,1,10 2021-03-16,1,12",
		"NA.csv":     "Date,Open,Close 2021-03-16,1,2.5 2021-03-15,1,5 2021-03-12,1,4",
	})
	dates, assets := file(t, "2021-03-12 2021-03-15 2021-03-16").Path, file(t, "000001 NA").Path
	zoned := strings.NewReplacer("-12,", "-12T00:00:00+08:00,", "-15,", "-15T23:00:00-04:00,")
	const twoLevels = " Date,,,, 2021-03-12,10,4,1,1 2021-03-15,,5,1,1 2021-03-16,12,2.5,1,1"
	for name, source := range map[string]data.Source{
		"wide":       file(t, gappyPrices),
		"zero price": file(t, strings.Replace(gappyPrices, ",,", ",0,", 1)),
		"-99.99":     file(t, strings.Replace(gappyPrices, ",,", ",-99.99,", 1)),
		"-999":       file(t, strings.Replace(gappyPrices, ",,", ",-999,", 1)),
		"zoned":      file(t, zoned.Replace(gappyPrices)),
		"tables":     file(t, "Daily "+gappyPrices+"  Annual ,000001,NA 2021,1,2"),
		"yfinance":   file(t, "Price,Close,Close,Open,Open Ticker,000001,NA,000001,NA"+twoLevels),
		"by ticker":  file(t, "Ticker,000001,NA,000001,NA Price,Close,Close,Open,Open"+twoLevels),
		"CRSP": file(t, "PERMNO,date,PRC,RET 000001,20210312,10,C 000001,20210316,-12,B "+
			"NA,20210312,4,C NA,20210315,5,0.25 NA,20210316,2.5,-0.5"),
		"folder":          {Path: dir},
		"glob":            {Path: filepath.Join(dir, "*.csv")},
		"parquet":         {Path: "testdata/wide.parquet"},
		"zoned parquet":   {Path: "testdata/zoned.parquet"},
		"spark parquet":   {Path: "testdata/spark.parquet"},
		"stacked parquet": {Path: "testdata/stacked.parquet"},
		"long parquet":    {Path: "testdata/long.parquet"},
		"workbook":        {Path: "testdata/titled.xlsx"},
		"second sheet":    {Path: "testdata/titled.xlsx", Sheet: "Long"},
		"npy":             {Path: "testdata/rows.npy", RowLabels: dates, ColumnLabels: assets},
		"Fortran npy":     {Path: "testdata/columns.npy", RowLabels: dates, ColumnLabels: assets},
	} {
		t.Run(name, func(t *testing.T) {
			p := mustLoad(t, prices(source))
			got := fmt.Sprintf("%v %s %.4f %.4f %.4v",
				p.Assets, data.FormatDate(p.Dates[0]), p.Returns.Row(0), p.Returns.Row(1), p.Spans)
			if got != "[000001 NA] 2021-03-15 [NaN 0.2231] [0.1823 -0.6931] [{0001 0000 0.1823 0002}]" {
				t.Error("got", got)
			}
		})
	}
}

func TestYFinanceWithOneTicker(t *testing.T) {
	p := mustLoad(t, prices(file(t, "Price,Close,High Ticker,^X,^X Date,, 2021-03-12,10,11 2021-03-15,20,21")))
	if fmt.Sprint(p.Assets) != "[^X]" {
		t.Errorf("got assets %q", p.Assets)
	}
	checkClose(t, p.Returns.Row(0), math.Ln2)
}

func TestALaterTableCanBeChosen(t *testing.T) {
	spec := study(t, data.Percent, "Monthly ,A,B 202101,1,2 202102,-1,3  Annual ,A,B 2021,5,-6 2022,-7,8  Copyright")
	spec.Returns.Table = 2
	p := mustLoad(t, spec)
	checkClose(t, p.Returns.Row(1), -0.07, 0.08)
	if got := data.FormatDate(p.Dates[1]); got != "2022-12-31" {
		t.Error("got", got)
	}
}

func TestInputsAreHashed(t *testing.T) {
	// By Python's hashlib.
	const want = "b477984cd9ede7ce7ca0059cdcc1093cd11fdf9c0a3f3335c2506d85f6948b59"
	if got := mustLoad(t, prices(file(t, gappyPrices))).Readings[0].Inputs[0]; got.SHA256 != want || got.Size != 62 {
		t.Errorf("got %+v", got)
	}
}

func TestRespelledAssetsAreReported(t *testing.T) {
	p := mustLoad(t, study(t, data.Simple, "date,ticker,ret 20210312,AB,0.01 20210315,ab,-0.01"))
	checkWarns(t, p, `"AB" and "ab" count as two assets`)
}

func TestCRSPCodesAreMissing(t *testing.T) {
	p := mustLoad(t, study(t, data.Simple, "PERMNO,date,RET 1,20210312,C 2,20210312,-66 3,20210312,-1"))
	if got := fmt.Sprint(p.Returns.Row(0)); got != "[NaN NaN -1]" {
		t.Error("got", got)
	}
}

func TestAmbiguousLayoutsNameTheirSetting(t *testing.T) {
	for _, c := range [][3]string{
		{"date,Close,Last 20210312,1,2", "column", "Close, Last"},
		{"date,a,b,x 20210312,u,v,1 20210312,w,y,1", "asset_column", "a, b"},
		{"date,ticker,close 20210312,A,1 20210312,A,2", "path", "line 3"},
	} {
		_, err := data.Load(t.Context(), study(t, data.Prices, c[0]))
		checkBlame(t, err, "returns."+c[1], c[2])
	}
}

func TestStatusAndUniverse(t *testing.T) {
	for _, members := range []string{
		"date,A,B,C 2021-01-01,1,1,0 2021-01-05,0,1,1",
		"date,ticker 2021-01-01,A 2021-01-01,B 2021-01-05,B 2021-01-05,C",
		"ticker,start,end A,2020-01-01,2021-01-04 B,2020-01-01, C,2021-01-05,9999-12-31",
	} {
		spec := study(t, data.Log, threeAssets)
		spec.Universe = &data.Flags{Source: file(t, members)}
		spec.Status = &data.Flags{Source: file(t, "date,C,B,A 2021-01-04,false,true,true 2021-01-06,true,false,")}
		p, absent, halted := mustLoad(t, spec), "", ""
		for cell := range 9 {
			if name := fmt.Sprint(p.Assets[cell%3], cell/3); p.Absent.At(cell/3, cell%3) {
				absent += name
			}
			if p.Halted.At(cell/3, cell%3) {
				halted += fmt.Sprint(p.Assets[cell%3], cell/3)
			}
		}
		if absent != "C0A1A2" || halted != "C0B2" {
			t.Errorf("%s: absent %s, halted %s", members, absent, halted)
		}
	}
}

func TestExposuresAmongSomeAssets(t *testing.T) {
	lagged := styles(t, data.AsGiven, "date,id,x 20210101,A,1 20210101,B, 20210101,C,5 20210104,A,3")
	lagged.Lag = 2
	view := mustView(t, mustLoad(t, study(t, data.Log, threeAssets, lagged, sectors(t, "id,gics A,oil B,oil C,gas"))))
	for _, c := range []struct {
		period int
		assets []int
		want   string
	}{
		{0, []int{1, 0}, "x[1 1] oil[1 1]"},
		{1, []int{1, 0, 2}, "x[3 1 5] gas[0 0 1] oil[1 1 0]"},
		{2, []int{1, 0, 2}, "x[4 3 5] gas[0 0 1] oil[1 1 0]"},
	} {
		got, err := view.AtAmong(c.period, c.assets)
		if again, _ := view.AtAmong(c.period, c.assets); err != nil || again != got || describe(got) != c.want {
			t.Errorf("got %s, %v; want %s", describe(got), err, c.want)
		}
	}
}

func TestDamagedBinaryFilesAreErrors(t *testing.T) {
	path := filepath.Join(t.TempDir(), "damaged")
	for _, name := range []string{"long.parquet", "titled.xlsx", "rows.npy"} {
		whole, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		for end := 8; end < len(whole); end += len(whole) / 20 {
			if err := os.WriteFile(path, whole[:end], 0o600); err != nil {
				t.Fatal(err)
			}
			if _, err := data.Load(t.Context(), prices(data.Source{Path: path})); err == nil {
				t.Errorf("%s is read from its first %d bytes", name, end)
			}
		}
	}
}

func TestFoundSettingsAreRecorded(t *testing.T) {
	for rows, want := range map[string]string{
		"date;A 12/03/2021;1,5 15/03/2021;1,25": "dmy ,",
		"date,A 3/12/2021,1.5 3/15/2021,1.25":   "mdy ",
		"date,A 2021-03-12,1.5 2021-03-15,1.25": " ",
	} {
		r := mustLoad(t, prices(file(t, rows))).Readings[0]
		if got := r.DateFormat + " " + r.Decimal; got != want {
			t.Errorf("%s: got %q, want %q", rows, got, want)
		}
	}
}
