package data_test

import (
	"fmt"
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

// The expected values are from pandas, told each file's layout. The checksum is Σ t·yₜᵢ, with t from 1.
func TestVendorFiles(t *testing.T) {
	for _, c := range []struct {
		name, extent string
		checksum     float64
	}{
		{"akshare_hist_600519_weekly.csv", "42×1 2020-01-10 2020-10-30", 9.2832942810},
		{"baostock_k_data.csv", "77×1 2023-01-04 2023-04-28", 3.4110521626},
		{"french_3_factors.CSV", "1080×4 1926-07-31 2016-06-30", 8403.0837000000},
		{"french_49_industry.CSV", "12×49 1926-07-31 1927-06-30", 46.5117000000},
		{"gbk_600519_resaved.csv", "169×1 2019-11-05 2020-07-15", 62.0510533488},
		{"investing_AAPL.csv", "755×1 2020-01-03 2022-12-30", 22.6832820984},
		{"nasdaq_HistoricalQuotes.csv", "19×1 2020-04-28 2020-05-22", 0.9989974180},
		{"tushare_daily_600519.csv", "180×1 2022-06-23 2023-03-17", -2.7011010387},
		{"yahoo_download_600519.csv", "315×1 2001-08-28 2002-11-11", -46.5278540530},
		{"yfinance_history_tz_GSPC.csv", "199×1 1974-01-03 1974-10-15", -35.9698076915},
		{"yfinance_multirow_GSPC.csv", "215×1 2010-01-05 2010-11-09", 16.3128710411},
	} {
		source := rt.MarketData(t, "vendor", c.name)
		if strings.HasPrefix(c.name, "gbk") {
			source.Encoding = "gbk"
		}
		profile, err := data.Probe(t.Context(), data.Returns{Source: source})
		rt.Check(t, err)
		p, checksum := profile.Panel, 0.0
		for row := range p.Dates {
			checksum += float64(row+1) * floats.Sum(slices.DeleteFunc(p.Returns.Row(row), math.IsNaN))
		}
		rt.Equal(t, c.name, fmt.Sprintf("%d×%d %s %s", len(p.Dates), len(p.Assets),
			data.FormatDate(p.Dates[0]), data.FormatDate(p.Dates[len(p.Dates)-1])), c.extent)
		rt.Near(t, c.name+"'s checksum", checksum, c.checksum, 1e-8)
	}
}
