package data_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"hyfa.dev/hyfa/core/data"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// adjusted is a vendor's file of one stock's prices, beside another's that never change.
type adjusted struct {
	*testing.T
	prices  []float64
	format  func(float64) string
	archive data.Archive
}

func newAdjusted(t *testing.T, format func(float64) string) *adjusted {
	random, a := rand.New(rand.NewPCG(1, 2)), &adjusted{T: t, prices: []float64{104}, format: format}
	for i := range 80 {
		a.prices = append(a.prices, a.prices[i]*math.Exp(0.02*random.NormFloat64()))
	}
	return a
}

// scale adjusts the prices before a row.
func (a *adjusted) scale(before int, by float64) {
	for i := range a.prices[:before] {
		a.prices[i] *= by
	}
}

// load returns the stock's returns, from a file with the rows from, …, to−1.
func (a *adjusted) load(from, to int) (returns []float64) {
	text, path := "date,A,B\n", filepath.Join(a.TempDir(), "prices.csv")
	for i := from; i < to; i++ {
		text += fmt.Sprintf("%s,%s,%d\n", data.FormatDate(rt.Dates(to)[i]), a.format(a.prices[i]), 50+i%2)
	}
	rt.Check(a, os.WriteFile(path, []byte(text), 0o600))
	var spec data.Spec
	spec, a.archive = a.archive.Attach(prices(data.Source{Path: path}))
	panel, err := data.Load(a.Context(), spec)
	rt.Check(a, err)
	for t := range panel.Dates {
		returns = append(returns, panel.Returns.At(t, 0))
	}
	return returns
}

var priceFormats = map[string]func(float64) string{
	"cents":            func(p float64) string { return strconv.FormatFloat(p, 'f', 2, 64) },
	"five digits":      func(p float64) string { return strconv.FormatFloat(p, 'g', 5, 64) },
	"single precision": func(p float64) string { return fmt.Sprint(float64(float32(p))) },
	"exact":            func(p float64) string { return fmt.Sprint(p) },
}

func TestRescaledPricesKeepTheirReturns(t *testing.T) {
	for name, format := range priceFormats {
		for _, recent := range []int{2, 10, 100} {
			t.Run(fmt.Sprint(name, " ", recent), func(t *testing.T) {
				a := newAdjusted(t, format)
				was := a.load(0, 60)
				for night, by := range []float64{0.987, 1, 0.5, 0.9995, 1, 10, 0.97} {
					rows := 61 + night
					a.scale(len(a.prices), by)
					now := a.load(max(0, rows-recent), rows)
					rt.Equal(t, "the past returns", now[:rows-2], was)
					rt.Near(t, "the new one", now[rows-2], math.Log(a.prices[rows-1]/a.prices[rows-2]), 3e-4)

					archive := a.archive
					was = a.load(max(0, rows-recent), rows)
					rt.Equal(t, "a second load", was, now)
					rt.Equal(t, "its archive", a.archive, archive)
				}
			})
		}
	}
}

func TestCorrectedPricesStand(t *testing.T) {
	for name, correct := range map[string]func(*adjusted){
		"one cent":           func(a *adjusted) { a.prices[55] += 0.01 },
		"a missed dividend":  func(a *adjusted) { a.scale(55, 0.998) },
		"one among rescaled": func(a *adjusted) { a.scale(len(a.prices), 0.9); a.prices[55] += 0.1 },
	} {
		for _, from := range []int{0, 30} {
			a := newAdjusted(t, priceFormats["cents"])
			was := a.load(0, 60)
			correct(a)
			now := a.load(from, 61)
			a.archive = nil
			rt.Equal(t, name, now[from:], a.load(from, 61))
			for row := range from {
				rt.Near(t, "a return before the file's", now[row], was[row], 1e-14)
			}
		}
	}
}

func TestAStockWithNoPriceToCompareKeepsItsScale(t *testing.T) {
	a := newAdjusted(t, priceFormats["exact"])
	a.prices[61] = math.NaN()
	a.load(0, 60)
	a.scale(len(a.prices), 0.5)
	a.load(59, 61)
	a.load(60, 62)
	rt.Near(t, "the return over the gap", a.load(61, 63)[61], math.Log(a.prices[62]/a.prices[60]), 1e-14)
}
