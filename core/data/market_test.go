package data_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/data"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestRanksMatchThoseComputedElsewhere(t *testing.T) {
	at := func(block data.Block) []float64 {
		panel := mustLoad(t, data.Spec{
			Returns: data.Returns{Source: rt.MarketData(t, "csi300/complete_log_returns.csv"), Kind: data.Log},
			Blocks:  []data.Block{block},
		})
		yearEnd, err := data.ParseDate("2024-12-31")
		if err != nil {
			t.Fatal(err)
		}
		return mustAt(t, mustView(t, panel), slices.IndexFunc(panel.Dates, yearEnd.Equal)).Values.Data
	}
	got := at(data.Block{Name: "a", Source: rt.MarketData(t, "csi300/styles.csv"), Standardize: data.Rank, Market: true})
	want := at(data.Block{Name: "b", Source: rt.MarketData(t, "csi300/static_exposures.csv"), Standardize: data.AsGiven})
	if !floats.EqualApprox(got, want, 5.1e-5) { // the reference has four decimals
		t.Errorf("the ranks differ by %v", floats.Distance(got, want, 2))
	}
}

// The expected values were read off the files.
func TestVendorFiles(t *testing.T) {
	for _, c := range []struct {
		name, date string
		want       float64
	}{
		{"akshare_hist_600519_weekly.csv", "2020-01-10", math.Log(987.58 / 953.64)},
		{"baostock_k_data.csv", "2023-01-04", math.Log(7.31 / 7.23)},
		{"french_3_factors.CSV", "1926-07-31", 0.0296},
		{"french_49_industry.CSV", "1926-07-31", 0.0237},
		{"gbk_600519_resaved.csv", "2020-07-15", math.Log(1752.53 / 1762)},
		{"investing_AAPL.csv", "2022-12-30", math.Log(129.93 / 129.61)},
		{"nasdaq_HistoricalQuotes.csv", "2020-05-22", math.Log(318.89 / 316.85)},
		{"tushare_daily_600519.csv", "2023-03-17", math.Log(1742 / 1751.99)},
		{"yahoo_download_600519.csv", "2001-08-28", math.Log(5.067701 / 4.887594)},
		{"yfinance_history_tz_GSPC.csv", "1974-01-03", math.Log(99.8000030517578 / 97.68000030517578)},
		{"yfinance_multirow_GSPC.csv", "2010-01-05", math.Log(1136.52001953125 / 1132.989990234375)},
	} {
		source := rt.MarketData(t, "vendor/"+c.name)
		if strings.HasPrefix(c.name, "gbk") {
			source.Encoding = "gbk"
		}
		profile, err := data.Probe(t.Context(), data.Returns{Source: source})
		if err != nil {
			t.Fatal(err)
		}
		date, _ := data.ParseDate(c.date)
		p := profile.Panel
		checkClose(t, p.Returns.Row(slices.IndexFunc(p.Dates, date.Equal))[:1], c.want)
		if p.Kind == data.Prices && len(p.Assets) != 1 {
			t.Errorf("%s has the assets %q", c.name, p.Assets)
		}
	}
}
