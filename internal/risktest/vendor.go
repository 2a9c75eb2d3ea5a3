package risktest

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/data"
)

// The size of a Vendor's market, and the rows of returns before its first event.
const (
	VendorAssets = 18
	VendorRows   = 112
	VendorCalm   = 70
)

const delisted, delisting = 6, 92

// Vendor writes a market's files as they stand on any night. Its returns are complete for VendorCalm rows.
// Then come an entry into the universe and an exit, a gap, a halt, a bad print, listings and a delisting.
type Vendor struct {
	Returns *mat.Dense // log returns; NaN is no price

	Reversed bool    // write the assets, and the columns of styles, in the other order
	Rescaled float64 // a dividend, as a share of the price, for which all prices are adjusted
	Recent   int     // if positive, dated files have only so many last dates, and the delisted are dropped
	styles   *mat.Dense
}

// NewVendor returns the same market every time.
func NewVendor() *Vendor {
	market := Draw(5, VendorRows, VendorAssets, 2, 2)
	market.Fill(1, 78, 80, math.NaN())
	market.Fill(2, 82, 90, 0)
	market.Returns.Set(86, 3, 0.7)
	market.Returns.Set(88, 3, -0.7)
	market.Fill(4, 0, 84, math.NaN())
	market.Fill(5, 0, 97, math.NaN())
	market.Fill(delisted, delisting, VendorRows, math.NaN())
	return &Vendor{Returns: market.Returns, styles: market.Exposures}
}

// Date returns that of a row of returns. Row −1 has the first prices.
func (*Vendor) Date(row int) string { return data.FormatDate(Dates(row + 2)[row+1]) }

// Write puts the files of the first rows into dir, and returns how to read them.
// No file names an asset before it lists.
func (v *Vendor) Write(t testing.TB, dir string, rows int) data.Spec {
	t.Helper()
	var assets []int
	for i := range VendorAssets {
		if slices.ContainsFunc(mat.Col(nil, i, v.Returns)[:rows], func(y float64) bool { return !math.IsNaN(y) }) {
			assets = append(assets, i)
		}
	}
	if v.Reversed {
		slices.Reverse(assets)
	}
	listed := slices.DeleteFunc(slices.Clone(assets), func(i int) bool {
		return v.Recent > 0 && i == delisted && rows-v.Recent >= delisting
	})
	file := func(name string, lines []string) data.Source {
		if v.Recent > 0 && strings.HasPrefix(lines[0], "date") {
			first := min(v.Date(rows-v.Recent), lines[len(lines)-1][:len(time.DateOnly)])
			lines = slices.DeleteFunc(lines, func(line string) bool { return line < first }) // headings sort last
		}
		path := filepath.Join(dir, name+".csv")
		Check(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
		return data.Source{Path: path}
	}
	index, sectors := []string{"date,index"}, []string{"asset,sector"}
	for row := range rows {
		index = append(index, fmt.Sprintf("%s,%.5f", v.Date(row), (v.Returns.At(row, 16)+v.Returns.At(row, 17))/2))
	}
	for _, i := range listed {
		sectors = append(sectors, fmt.Sprintf("a%d,%c", i, "xy"[i%2]))
	}
	values := v.wide(rows, assets, func(row, i int) string { return fmt.Sprint(1000 + 100*i + row) })
	members := v.wide(rows, assets, func(row, i int) string {
		return map[bool]string{true: "0", false: "1"}[i == 0 && row < VendorCalm || i == 7 && row >= 100]
	})
	return data.Spec{
		Returns: data.Returns{Source: file("prices", v.wide(rows, listed, v.prices())), Kind: data.Prices},
		Blocks: []data.Block{
			{Name: "styles", Source: file("styles", v.styleLines(rows, assets))},
			{Name: "sector", Source: file("sectors", sectors), Industries: true, Column: "sector"},
		},
		Series:   []data.Series{{Name: "index", Source: file("index", index), Kind: data.Log}},
		Fields:   []data.Field{{Name: "cap", Source: file("caps", values)}},
		Universe: &data.Flags{Source: file("members", members)},
	}
}

func (v *Vendor) wide(rows int, assets []int, cell func(row, asset int) string) []string {
	lines := []string{"date"}
	for _, i := range assets {
		lines[0] += fmt.Sprint(",a", i)
	}
	for row := -1; row < rows; row++ {
		cells := []string{v.Date(row)}
		for _, i := range assets {
			cells = append(cells, cell(row, i))
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return lines
}

// prices returns each asset's, and must be asked for them row by row.
func (v *Vendor) prices() func(row, asset int) string {
	levels := make([]float64, VendorAssets)
	return func(row, i int) string {
		y := v.Returns.At(max(row, 0), i)
		if math.IsNaN(y) {
			return ""
		}
		if row >= 0 {
			levels[i] += y
		}
		return fmt.Sprint(math.Round(1e4*math.Exp(levels[i])) / 100 * (1 - v.Rescaled))
	}
}

// styleLines renews every asset's styles each twenty rows.
func (v *Vendor) styleLines(rows int, assets []int) []string {
	line := func(date, asset, size, value string) string {
		if v.Reversed {
			size, value = value, size
		}
		return strings.Join([]string{date, asset, size, value}, ",")
	}
	lines := []string{line("date", "asset", "size", "value")}
	for row := -1; row < rows; row += 20 {
		for _, i := range assets {
			style := func(j int) string { return fmt.Sprintf("%.3f", v.styles.At(i, j)+math.Sin(float64(row*i+j))/5) }
			lines = append(lines, line(v.Date(row), fmt.Sprint("a", i), style(0), style(1)))
		}
	}
	return lines
}
