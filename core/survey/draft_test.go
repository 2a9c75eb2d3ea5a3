package survey_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/survey"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const assets, days = 30, 90

// market has prices that follow a common level.
type market struct {
	level  [days]float64
	prices [days][assets]float64
}

func newMarket() (m market) {
	random := rand.New(rand.NewPCG(1, 2))
	for t := range days {
		m.level[t] = 100 + 3*random.NormFloat64()
		for i := range assets {
			m.prices[t][i] = m.level[t] + random.NormFloat64()
		}
	}
	return m
}

func day(t int) string { return time.Date(2021, 1, 1+t, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }

// wide has the days from first to end, and columns whose names start with prefix.
func wide(prefix string, columns, first, end int, cell func(t, i int) float64) string {
	var text strings.Builder
	text.WriteString("date")
	for i := range columns {
		fmt.Fprintf(&text, ",%s%d", prefix, i)
	}
	for t := first; t < end; t++ {
		text.WriteString("\n" + day(t))
		for i := range columns {
			fmt.Fprintf(&text, ",%.6g", cell(t, i))
		}
	}
	return text.String()
}

// rows has a line for each asset under a header, on each of some days or else once.
func rows(header string, days int, cells func(t, i int) string) string {
	var text strings.Builder
	text.WriteString(header)
	for t := range max(days, 1) {
		for i := range assets {
			if text.WriteString("\n"); days > 0 {
				text.WriteString(day(t) + ",")
			}
			fmt.Fprintf(&text, "A%d,%s", i, cells(t, i))
		}
	}
	return text.String()
}

// draft writes files into a folder, and drafts a study for the named ones.
func draft(t *testing.T, files map[string]string, settings data.Returns, names ...string) (*survey.Draft, error) {
	dir := t.TempDir()
	for name, text := range files {
		rt.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return survey.NewDraft(t.Context(), names, settings)
}

func roles(d *survey.Draft) (roles []string) {
	for _, b := range d.Blocks {
		roles = append(roles, filepath.Base(b.Path)+" "+string(b.Role))
	}
	return roles
}

func TestEachFileOfAFolderGetsItsRole(t *testing.T) {
	m := newMarket()
	d, err := draft(t, map[string]string{
		"cap.csv":    wide("A", assets, 0, days, func(t, i int) float64 { return 1e6 * m.prices[t][i] }),
		"prices.csv": wide("A", assets, 0, days, func(t, i int) float64 { return m.prices[t][i] }),
		"pe.csv":     wide("A", assets, 0, days, func(_, i int) float64 { return 900 * math.Sin(float64(i)) }),
		"indices.csv": wide("I", 2, 0, days, func(t, i int) float64 {
			return []float64{50 + math.Sin(float64(t)), m.level[t]}[i]
		}),
		"a_late.csv": rows("id,size", 0, func(_, i int) string { return fmt.Sprint(i) }),
		"styles.csv": rows("date,id,size", 1, func(_, i int) string { return fmt.Sprint(i % 7) }),
		"notes.txt":  "Bought from a vendor.",
	}, data.Returns{}, ".")
	rt.Check(t, err)
	rt.Equal(t, "the roles", roles(d),
		[]string{"prices.csv returns", "cap.csv field", "indices.csv series", "pe.csv field", "styles.csv exposures"})
	rt.Equal(t, "the files left out", len(d.LeftOut), 2)
	rt.Equal(t, "the index", []any{d.Index.Series, d.Index.Block.Column, d.Index.Whole, d.Index.Names, d.FactorTest},
		[]any{"indices.I1", "I1", true, 6, true})
}

func TestTablesThatBelongTogetherAreNotSplit(t *testing.T) {
	m := newMarket()
	price := func(t, i int) float64 { return m.prices[t][i] }
	for name, files := range map[string]map[string]string{
		"by date":     {"a.csv": wide("A", assets, 0, 40, price), "b.csv": wide("A", assets, 40, days, price)},
		"by exchange": {"a.csv": wide("A", assets, 0, days, price), "b.csv": wide("B", 20, 0, days, price)},
		"by asset":    {"a.csv": wide("A", 1, 0, days, price), "b.csv": wide("B", 1, 0, days, price)},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := draft(t, files, data.Returns{}, "a.csv", "b.csv")
			rt.Fails(t, err, "if they belong together")
			d, err := draft(t, files, data.Returns{}, "*.csv")
			rt.Check(t, err)
			rt.Equal(t, "the roles", roles(d), []string{"*.csv returns"})
		})
	}
}

func TestPricesAreNotGuessedAmongLookalikes(t *testing.T) {
	m := newMarket()
	table := wide("A", assets, 0, days, func(t, i int) float64 { return m.prices[t][i] })
	files := map[string]string{"a.csv": table, "b.csv": table}
	_, err := draft(t, files, data.Returns{}, "a.csv", "b.csv")
	rt.Fails(t, err, "name that one first")
	d, err := draft(t, files, data.Returns{Kind: data.Prices}, "b.csv", "a.csv")
	rt.Check(t, err)
	rt.Equal(t, "the roles", roles(d), []string{"b.csv returns", "a.csv field"})
}

func TestALongTableGivesAllThatItHolds(t *testing.T) {
	m := newMarket()
	change := func(t, i int) float64 { return m.prices[t+1][i]/m.prices[t][i] - 1 }
	files := map[string]string{"all.csv": rows("date,id,sector,r1,ahead,size", days-2, func(t, i int) string {
		return fmt.Sprintf("s%d,%f,%f,%d", i%3, change(t, i), change(t+1, i), i)
	})}
	d, err := draft(t, files, data.Returns{Column: "r1"}, "all.csv")
	rt.Check(t, err)
	rt.Equal(t, "the roles", roles(d), []string{"all.csv returns", "all.csv exposures", "all.csv industries"})
	rt.Equal(t, "the column from the future", d.Foreseeing[len(d.Foreseeing)-1], "ahead")
}

func TestAnEncodingServesAnyFileThatNeedsIt(t *testing.T) {
	m := newMarket()
	d, err := draft(t, map[string]string{
		"prices.csv":  wide("A", assets, 0, days, func(t, i int) float64 { return m.prices[t][i] }),
		"sectors.csv": rows("id,sector", 0, func(_, i int) string { return []string{"\xd2\xf8\xd0\xd0", "oil"}[i%2] }),
	}, data.Returns{Encoding: "gbk"}, "prices.csv", "sectors.csv")
	rt.Check(t, err)
	rt.Equal(t, "the industries", d.Blocks[1].Labels, []string{"银行", "oil"})
}
