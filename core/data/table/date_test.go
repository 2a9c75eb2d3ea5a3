package table

import (
	"testing"
	"time"
)

func TestDateSpellings(t *testing.T) {
	for want, cells := range map[string][]string{
		"2020-07-05T00:00:00Z": {
			"2020-07-05", "2020/7/5", "20200705", "2020年7月5日", "2020.07.05", "05.07.2020", "5.7.20", "05-Jul-20",
			"5 July 2020", "Jul 5, 2020", "Sunday, July 5th, 2020", "2020-07-05 00:00:00", "2020-07-05 12:00 AM",
		},
		"2020-02-29T00:00:00Z":         {"202002", "2020-02", "Feb 2020", "02/2020", "2020年2月"},
		"1999-12-31T16:30:00Z":         {"12/31/99 4:30 PM", "1999-12-31T16:30:00.000Z", "19991231 16:30 UTC"},
		"1974-01-02T00:00:00-05:00":    {"1974-01-02 00:00:00-05:00", "1974-01-02T00:00-0500"},
		"2020-07-05T09:15:01.25-03:30": {"2020-07-05 09:15:01.25-03:30"},
	} {
		for _, cell := range cells {
			table, err := decode("file", "date\tx\n"+cell+"\t1\n", Options{})
			if err != nil {
				t.Fatal(err)
			}
			if got, err := table.Dates(0); err != nil || got[0].Format(time.RFC3339Nano) != want {
				t.Errorf("%q is %v, %v; want %s", cell, got, err, want)
			}
		}
	}
}

func TestWhatIsNoDate(t *testing.T) {
	for _, cell := range []string{
		"", "2020", "600519", "000001", "2020.10", "2021-02-29", "2020-13-01", "2020-07-00", "2020-07-05 25:00",
		"MAR", "sh.200001", "1.5", "2020-07-05x",
	} {
		if isDate(cell) {
			t.Errorf("%q is taken for a date", cell)
		}
	}
}
