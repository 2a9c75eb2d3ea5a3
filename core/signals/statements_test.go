package signals_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	rt "hyfa.dev/hyfa/internal/risktest"
)

// company returns a study of one asset, A, that trades on the weekdays from 2021 to 2023. Rows are parted by spaces.
func company(rows, settings, formulas string) files {
	var prices strings.Builder
	prices.WriteString("date,A")
	for day := time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2024; day = day.AddDate(0, 0, 1) {
		if day.Weekday() != time.Saturday && day.Weekday() != time.Sunday {
			fmt.Fprintf(&prices, "\n%s,%d", day.Format(time.DateOnly), 100+day.Day())
		}
	}
	return files{
		"prices.csv": prices.String(), "statements.csv": strings.Join(strings.Fields(rows), "\n"),
		"study.hcl": daily(formulas, "statements \"s\" {\npath = \"statements.csv\"\n"+settings+"\n}"),
	}
}

const heading = "asset,period_end,announced,revenue "

// The quarters bring 10, 11, 12 and 13, and then 20 and 22.
const yearToDate = heading + `A,2020-03-31,2020-04-20,10 A,2020-06-30,2020-08-20,21 A,2020-09-30,2020-10-20,33
	A,2020-12-31,2021-03-20,46 A,2021-03-31,2021-04-20,20 A,2021-06-30,2021-08-20,42`

func TestAStatementCountsFromItsAnnouncement(t *testing.T) {
	for _, test := range []struct {
		name, rows, settings, formula string
		want                          map[string]float64
	}{
		{"from that day's close, or the next", yearToDate, "", "revenue",
			map[string]float64{"2021-03-19": 33, "2021-03-22": 46, "2021-04-19": 46, "2021-04-20": 20}},
		{"after a lag", yearToDate, "lag = 1", "revenue", map[string]float64{"2021-04-20": 46, "2021-04-21": 20}},
		{"from the next day if it comes in the evening",
			heading + "A,2020-12-31,2021-03-22T07:00,46 A,2021-03-31,2021-04-20T18:30,20", "", "revenue",
			map[string]float64{"2021-03-19": nan, "2021-03-22": 46, "2021-04-20": 46, "2021-04-21": 20}},
		{"a balance is not summed over a year", strings.Replace(yearToDate, "revenue", "Total_Assets", 1), "",
			"ttm(total_assets) + quarterly(s.Total_Assets)", map[string]float64{"2021-08-20": 2 * 42}},
		{"until it is 18 months old", yearToDate, "", "revenue", map[string]float64{"2022-12-30": 42, "2023-01-02": nan}},
		{"a trailing year from years to date", yearToDate, "", "ttm(revenue)",
			map[string]float64{"2021-01-04": nan, "2021-03-22": 46, "2021-04-20": 56, "2021-08-20": 67}},
		{"a quarter from years to date", yearToDate, "", "quarterly(revenue)",
			map[string]float64{"2021-01-04": 12, "2021-03-22": 13, "2021-04-20": 20, "2021-08-20": 22}},
		{"a trailing year from quarters",
			heading + "A,2020-06-30,2020-08-20,11 A,2020-09-30,2020-10-20,12 A,2020-12-31,2021-03-20,13 " +
				"A,2021-03-31,2021-04-20,20",
			`flows = "quarter"`, "ttm(revenue)", map[string]float64{"2021-04-19": nan, "2021-04-20": 56}},
		{"a year that ends in September",
			heading + "A,2019-12-28,2020-01-28,10 A,2020-09-26,2020-10-29,46 A,2021-01-02,2021-01-27,20",
			"year_end = 9", "ttm(revenue)", map[string]float64{"2021-01-26": 46, "2021-01-27": 56}},
		{"annual reports alone", heading + "A,2019-12-31,2020-03-20,40 A,2020-12-31,2021-03-22,50", "",
			"growth(ttm(revenue), quarters(4))", map[string]float64{"2021-03-19": nan, "2021-03-22": 0.25}},
		{"restated in September, May still sees the first version", yearToDate + " A,2020-12-31,2021-09-15,40", "",
			"ttm(revenue)", map[string]float64{"2021-05-31": 56, "2021-09-14": 67, "2021-09-15": 61}},
		{"a restatement of an old quarter is not the latest", yearToDate + " A,2020-12-31,2021-09-15,40", "",
			"revenue", map[string]float64{"2021-09-15": 42}},
		{"a restatement keeps what it leaves blank", yearToDate + " A,2021-06-30,2021-09-15,", "",
			"revenue", map[string]float64{"2021-09-15": 42}},
		{"a lag in days sees what was known then", yearToDate + " A,2021-06-30,2021-09-15,30", "",
			"lag(revenue, 5) - revenue", map[string]float64{"2021-09-21": 12, "2021-09-22": 0}},
		{"the annual report comes after the first quarter's", strings.Replace(yearToDate, "2021-03-20", "2021-06-10", 1), "",
			"coalesce(ttm(revenue), -revenue)", map[string]float64{"2021-04-19": -33, "2021-04-20": -20, "2021-06-10": 56}},
		{"both come on one day, in any order", heading + "A,2021-03-31,2021-04-20,20 A,2020-12-31,2021-04-20,46", "",
			"revenue", map[string]float64{"2021-04-19": nan, "2021-04-20": 20}},
		{"a quarter that is skipped is not replaced by the one before",
			strings.Replace(yearToDate, "A,2021-03-31,2021-04-20,20", "", 1), "",
			"coalesce(lag(revenue, quarters(1)), -1)", map[string]float64{"2021-08-19": 33, "2021-08-20": -1}},
		{"one missing announcement date", strings.Replace(yearToDate, "2021-04-20", "", 1), "safe_lag = 120", "revenue",
			map[string]float64{"2021-03-22": 46, "2021-07-28": 46, "2021-07-29": 20}},
		{"dates that a blank has turned into floats", heading + "A,20201231,20210322.0,46 A,20210331,,20",
			"safe_lag = 120", "revenue", map[string]float64{"2021-03-19": nan, "2021-03-22": 46}},
		{"none at all, with China's deadlines", "code,end_date,revenue A,20201231,46 A,20210630,42 A,20210930,60",
			"safe_lag = [31, 63, 32, 121]", "revenue", map[string]float64{
				"2021-04-30": nan, "2021-05-03": 46, "2021-08-31": 46, "2021-09-01": 42, "2021-10-29": 42, "2021-11-01": 60,
			}},
		{"Tushare's actual dates, and its revisions without any",
			"ts_code,ann_date,f_ann_date,end_date,revenue,update_flag A,20210320,20210322,20201231,99,1 " +
				"A,20210320,20210322,20201231,46,0 A,20210320,20210915,20201231,40,1", "", "revenue",
			map[string]float64{"2021-03-19": nan, "2021-03-22": 46, "2021-09-14": 46, "2021-09-15": 40}},
	} {
		t.Run(test.name, func(t *testing.T) {
			values := compute(t, company(test.rows, test.settings, "x = "+test.formula).write(t), 1)
			for date, want := range test.want {
				if got := values.at("x", date, "A"); got != want && (!math.IsNaN(got) || !math.IsNaN(want)) {
					t.Errorf("on %s it is %v, want %v", date, got, want)
				}
			}
		})
	}
}

// fourYears returns statements whose revenue depends on the month in which the quarter ends.
func fourYears(march, june, september, december int) (rows string) {
	for quarter := range 16 {
		end := time.Date(2019, time.Month(4+3*quarter), 0, 0, 0, 0, 0, time.UTC)
		rows += fmt.Sprintf(" A,%s,%s,%d", end.Format(time.DateOnly), end.AddDate(0, 0, 30).Format(time.DateOnly),
			quarter+[]int{march, june, september, december}[quarter%4])
	}
	return rows
}

func TestStatementsThatWouldMisleadAreRefused(t *testing.T) {
	for _, test := range []struct{ rows, settings, want string }{
		{"asset,period_end,revenue A,2020-12-31,46", "", "line 2 has no announcement date"},
		{heading + "A,2020-12-31,2021-03-20,46 A,2021-03-31,,20", "", "line 3 has no announcement date"},
		{heading + "A,2020-12-31,2020-12-30,46", "", "before its period ends"},
		{heading + "A,2020-12-31,2021-03-20,46 A,2020-12-31,2021-03-20,40", "", "on line 2 and line 3"},
		{heading + "A,2021-01-31,2021-03-20,46", "", "set year_end"},
		{"asset,announced,revenue A,2021-03-20,46", "", "set period_column"},
		{heading + fourYears(100, 110, 105, 130), "", `set flows = "quarter" or "year"`},
		{heading + fourYears(400, 400, 400, 400), "", `set flows = "quarter" or "year"`},
		{heading + fourYears(100, 200, 300, 400), `flows = "quarter"`, `set flows = "year_to_date"`},
		{heading + fourYears(200, 300, 400, 100), "", "the fiscal year of A does not end in December"},
		{yearToDate, "year_end = 13", "not a month"},
		{yearToDate, "safe_lag = [30, 60]", "each of the 4 quarters"},
	} {
		_, err := try(t, company(test.rows, test.settings, "x = revenue").write(t), 1)
		rt.Fails(t, err, test.want, "study.hcl line")
	}
}

func TestFieldsThatAreUndatedOrExpire(t *testing.T) {
	market := company(yearToDate, "", "age = years_since(listed)\ncovered = coalesce(analysts, 0)")
	market["listed.csv"] = "name,code,list_date\nAcme,A,2011/1/4"
	market["analysts.csv"] = "date,A\n2021-01-29,3\n2021-02-05,4\n2021-06-30,5"
	market["study.hcl"] += "\nfield \"listed\" { path = \"listed.csv\" }\n" +
		"field \"analysts\" {\npath = \"analysts.csv\"\nmax_age = 35\n}"
	values := compute(t, market.write(t), 1)
	rt.Near(t, "the age", values.at("age", "2021-01-04", "A"), 3653/365.25, 1e-15)
	for date, want := range map[string]float64{
		"2021-01-28": 0, "2021-01-29": 3, "2021-03-11": 4, "2021-03-12": 0, "2021-06-30": 5,
	} {
		rt.Equal(t, "the analysts on "+date, values.at("covered", date, "A"), want)
	}
}

func TestADayWithoutVolumeDoesNotRepeatTheLast(t *testing.T) {
	market := company(yearToDate, "", "traded = sum(volume, periods(4, 1))\nstanding = sum(shares, 4)")
	market["days.csv"] = "date,A\n2021-01-04,3\n2021-01-05,\n2021-01-06,5\n2021-01-07,7"
	market["study.hcl"] += "\nfield \"volume\" { path = \"days.csv\" }\nfield \"shares\" { path = \"days.csv\" }"
	computed, err := try(t, market.write(t), 1)
	rt.Check(t, err)
	values := tableOf(computed, "")
	rt.Equal(t, "the volume", values.at("traded", "2021-01-07", "A"), 3+5+7)
	rt.Equal(t, "the shares", values.at("standing", "2021-01-07", "A"), 3+3+5+7)
	rt.Equal(t, "the volume is missing after its file", math.IsNaN(values.at("traded", "2021-02-01", "A")), true)
	rt.Equal(t, "a warning of that", strings.Contains(strings.Join(computed.Warnings, ""), "stops on 2021-01-07"), true)
}
