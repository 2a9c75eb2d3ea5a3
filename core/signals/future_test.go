package signals_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	rt "hyfa.dev/hyfa/internal/risktest"
)

// rewrite changes a file's rows after the header, and drops those for which change returns false.
func (f files) rewrite(name string, change func(cells []string) bool) {
	lines := strings.Split(strings.TrimSpace(f[name]), "\n")
	kept := lines[:1:1]
	for _, line := range lines[1:] {
		if cells := strings.Split(line, ","); change(cells) {
			kept = append(kept, strings.Join(cells, ","))
		}
	}
	f[name] = strings.Join(kept, "\n")
}

// upTo returns the files as they stood at the close of a date.
func (f files) upTo(date string) files {
	past := maps.Clone(f)
	for name, column := range map[string]int{
		"prices.csv": 0, "status.csv": 0, "volume.csv": 0, "float_shares.csv": 0, "analysts.csv": 0,
		"sectors.csv": 0, "members.csv": 0, "statements.csv": 2,
	} {
		past.rewrite(name, func(cells []string) bool { return cells[column] <= date })
	}
	return past
}

// roughen adds what only later rows explain: holidays at the ends of weeks and months, halts that show as unchanged
// prices, false prices that are undone, and changes of industry and of the universe. It returns the dates.
func (f files) roughen(t *testing.T, random *rand.Rand) (dates []string) {
	header, _, _ := strings.Cut(f["prices.csv"], "\n")
	assets := strings.Split(header, ",")[1:]
	last, frozen, wrong := make([]string, len(assets)), make([]int, len(assets)), make([]int, len(assets))
	f.rewrite("prices.csv", func(cells []string) bool {
		if day := cells[0][5:]; random.IntN(25) == 0 || day[1]%2 == 0 && day[3:] > "27" {
			return false
		}
		for i, cell := range cells[1:] {
			if frozen[i]--; random.IntN(150) == 0 {
				frozen[i] = 3 + random.IntN(6)
			}
			if wrong[i]--; random.IntN(150) == 0 {
				wrong[i] = 1 + random.IntN(6)
			}
			if cell != "" && frozen[i] > 0 {
				cells[1+i] = last[i]
			} else if cell != "" && wrong[i] > 0 {
				price, err := strconv.ParseFloat(cell, 64)
				rt.Check(t, err)
				cells[1+i] = fmt.Sprint(2 * price)
			}
			last[i] = cells[1+i]
		}
		dates = append(dates, cells[0])
		return true
	})
	f["sectors.csv"], f["members.csv"] = "date,asset,sector", "date,asset"
	for at := 0; at < len(dates); at += 20 + random.IntN(60) {
		for _, asset := range assets {
			f["sectors.csv"] += fmt.Sprintf("\n%s,%s,s%d", dates[at], asset, random.IntN(2+at/100))
			if random.IntN(8) > 0 {
				f["members.csv"] += "\n" + dates[at] + "," + asset
			}
		}
	}
	f["study.hcl"] += `universe { path = "members.csv" }` + "\n"
	return dates
}

// wantSamePast wants a table to hold the same bits as the whole one does up to a date, and nothing later.
func wantSamePast(t *testing.T, past, whole table, date string) {
	t.Helper()
	for name, column := range whole {
		count := 0
		for at, want := range column {
			if at.date > date {
				continue
			}
			if count++; math.Float64bits(past.at(name, at.date, at.asset)) != math.Float64bits(want) {
				t.Fatalf("%s at %v is %v with the data up to %s, and %v with all",
					name, at, past.at(name, at.date, at.asset), date, want)
			}
		}
		if len(column) == 0 || count != len(past[name]) {
			t.Fatalf("%s has %d values with the data up to %s, and %d of %d with all",
				name, len(past[name]), date, count, len(column))
		}
	}
}

func TestCuttingOffTheFutureChangesNoBit(t *testing.T) {
	operators := operatorsStudy(t)
	for i, test := range []struct {
		name, study   string
		periods, cuts int
	}{
		{"the library", "", 900, 3},
		{"every operator, daily", operators, 80, 2},
		{"every operator, weekly", strings.Replace(operators, `"period"`, `"week"`, 1), 120, 4},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			random, market := rand.New(rand.NewPCG(uint64(i), 1)), simulated(t, 34, test.periods, uint64(i))
			if test.study != "" {
				market["study.hcl"] = test.study
			}
			dates := market.roughen(t, random)
			whole := compute(t, market.write(t), 3)

			// One cut falls on a date that has values, where a glance at the next row would show.
			var dated []string
			for at := range whole[slices.Min(slices.Collect(maps.Keys(whole)))] {
				dated = append(dated, at.date)
			}
			slices.Sort(dated)
			cuts := []string{dates[slices.IndexFunc(dates, func(d string) bool { return d >= dated[len(dated)*3/4] })]}
			for range test.cuts - 1 {
				cuts = append(cuts, dates[len(dates)/2+random.IntN(len(dates)/2)])
			}
			for _, cut := range cuts {
				wantSamePast(t, compute(t, market.upTo(cut).write(t), 1), whole, cut)
			}
		})
	}
}

func TestABadPrintCountsUntilItIsUndone(t *testing.T) {
	prices := "date,A,B,C"
	dates := rt.Dates(80)
	day := func(row int) string { return dates[row].Format("2006-01-02") }
	for row := range dates {
		usual := 100 + float64(row%2)
		prices += fmt.Sprintf("\n%s,%v,%v,%[3]v", day(row), usual*(1+indicator(row >= 70 && row < 73)), usual)
	}
	values := compute(t, files{"prices.csv": prices, "study.hcl": daily(`top = highest(returns, 20)`)}.write(t), 1)
	for row, want := range map[int]float64{69: 0.01, 70: 200.0/101 - 1, 72: 200.0/101 - 1, 73: 0.01, 79: 0.01} {
		rt.Near(t, "the highest return on "+day(row), values.at("top", day(row), "A"), want, 1e-12)
	}
}

func TestAMonthEndsWhenThatIsKnown(t *testing.T) {
	// The market was closed on Friday, 29 March, but nothing says so at Thursday's close.
	market := files{
		"prices.csv": "date,A\n2024-02-27,1\n2024-02-28,2\n2024-02-29,3\n2024-03-27,4\n2024-03-28,5\n2024-04-01,6\n" +
			"2024-04-02,7",
		"study.hcl": strings.Replace(daily("price = prices"), `"period"`, `"month"`, 1),
	}
	rt.Equal(t, "the values", compute(t, market.write(t), 1),
		table{"price": {{"2024-02-29", "A"}: 3, {"2024-03-29", "A"}: 5}})
}

func indicator(holds bool) float64 { return map[bool]float64{true: 1}[holds] }
