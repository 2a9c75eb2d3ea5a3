package data_test

import (
	"math"
	"testing"

	"hyfa.dev/hyfa/core/data"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const (
	dailyPrices  = "date,A 2021-01-04,10 2021-01-05,11 2021-01-06,10 2021-01-08,12"
	monthReturns = "date,A 2021-04-30,0.01 2021-05-28,-0.02 2021-06-30,0.03"
)

func withSeries(t *testing.T, spec data.Spec, kind data.Kind, rows string) data.Spec {
	spec.Series = append(spec.Series, data.Series{Name: "block", Source: file(t, rows), Kind: kind})
	return spec
}

func TestSeriesAreCompoundedOverThePeriods(t *testing.T) {
	ln, daily, monthly := math.Log, study(t, data.Prices, dailyPrices), study(t, data.Simple, monthReturns)
	for name, c := range map[string]struct {
		returns data.Spec
		kind    data.Kind
		rows    string
		want    []float64
	}{
		"prices, over a day that the returns lack": {
			daily, data.Prices, "date,x 2021-01-04,100 2021-01-05,110 2021-01-06,99 2021-01-07,50 2021-01-08,198",
			[]float64{ln(1.1), ln(0.9), ln(2)},
		},
		"percent into log returns, with none from outside the periods": {
			daily, data.Percent, "date,x 2021-01-04,9 2021-01-05,1 2021-01-06,-2 2021-01-07,3 2021-01-08,4 2021-01-11,9",
			[]float64{ln(1.01), ln(0.98), ln(1.03 * 1.04)},
		},
		"whole months beside last trading days": {
			monthly, data.Percent, ",x 202103,9 202104,1 202105,-2 202106,3 202107,9", []float64{0.01, -0.02, 0.03},
		},
		"weekly prices into months": {
			monthly, data.Prices,
			"date,x 2021-03-24,1 2021-03-31,100 2021-04-23,1 2021-04-30,110 2021-05-21,1 2021-05-28,99 " +
				"2021-05-31,1 2021-06-23,1 2021-06-30,198",
			[]float64{0.1, -0.1, 1},
		},
		"a risk-free rate, which looks like prices": {
			study(t, data.Simple, threeAssets), data.Log, "date,x 2021-01-04,0.0001 2021-01-05,0.0001 2021-01-06,0.0001",
			[]float64{math.Expm1(1e-4), math.Expm1(1e-4), math.Expm1(1e-4)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := mustLoad(t, withSeries(t, c.returns, c.kind, c.rows)).Series("x", 0, 3)
			rt.Check(t, err)
			checkClose(t, got, c.want...)
		})
	}
}

func TestUncoveredPeriodsAreNamed(t *testing.T) {
	daily, midMonth := study(t, data.Prices, dailyPrices), "date,A 2021-04-15,0.01 2021-05-14,-0.02 2021-06-15,0.03"
	for want, spec := range map[string]data.Spec{
		"1 period that the model reads (2021-01-08)": withSeries(t, daily, data.Prices,
			"date,x 2021-01-04,100 2021-01-05,110 2021-01-06,99"),
		"(2021-01-06, 2021-01-08)": withSeries(t, daily, data.Prices,
			"date,x,y 2021-01-04,100,1 2021-01-05,110,1 2021-01-06,,1 2021-01-08,99,1"),
		"(2021-01-06)": withSeries(t, daily, data.Percent, "date,x 2021-01-05,1 2021-01-07,-1 2021-01-08,2"),
		// Each of these months ends after the return that would take it.
		"(2021-05-14, 2021-06-15)": withSeries(t, study(t, data.Simple, midMonth), data.Percent,
			",x 202103,1 202104,1 202105,-2 202106,3"),
	} {
		_, err := mustLoad(t, spec).Series("x", 0, 3)
		rt.Fails(t, err, want)
	}
}

func TestSeriesNamesAndRefusals(t *testing.T) {
	daily := study(t, data.Prices, dailyPrices)
	panel := mustLoad(t, withSeries(t, daily, data.Percent, "date,SMB,RF 2021-01-05,1,0.01 2021-01-06,-2,0.01"))
	got, err := panel.Series("block.RF", 0, 2)
	rt.Check(t, err)
	checkClose(t, got[:2], math.Log(1.0001), math.Log(1.0001))
	for name, want := range map[string]string{"block": "block.SMB", "SMBB": `did you mean "SMB"`} {
		_, err = panel.Series(name, 0, 2)
		rt.Fails(t, err, want)
	}
	for want, spec := range map[string]data.Spec{
		"about 12 rows a year": withSeries(t, daily, data.Percent, ",x 202101,1 202102,-1 202103,2"),
		"looks like prices":    withSeries(t, daily, data.Simple, "date,x 2021-01-04,100 2021-01-05,101 2021-01-06,99"),
		"a loss of everything": withSeries(t, daily, data.Prices, "date,x 2021-01-04,100 2021-01-05,0"),
	} {
		_, err := data.Load(t.Context(), spec)
		rt.Fails(t, err, "series.block", want)
	}
}

func TestFieldsHoldFromWhenTheyAreKnown(t *testing.T) {
	for _, rows := range []string{
		"date,C,A,B 2021-01-04,3,1,2 2021-01-05,30,,20 2021-01-06,9,9,9",
		"date,asset,cap 2021-01-04,A,1 2021-01-04,B,2 2021-01-04,C,3 2021-01-05,B,20 2021-01-05,C,30 2021-01-06,A,9",
	} {
		spec := study(t, data.Simple, threeAssets)
		spec.Fields = []data.Field{{Name: "cap", Source: file(t, rows), Lag: 1}}
		panel := mustLoad(t, spec)
		values, err := panel.Field("cap", 2)
		rt.Check(t, err)
		checkClose(t, values.Row(1), 1, 2, 3)
		checkClose(t, values.Row(2), 1, 20, 30)
		_, err = panel.Field("cap", 1)
		rt.Fails(t, err, "no value that is known on 2021-01-04")
		_, err = panel.Field("caps", 2)
		rt.Fails(t, err, `did you mean "cap"`)
	}
}
