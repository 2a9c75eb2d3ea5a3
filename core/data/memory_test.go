package data_test

import (
	"fmt"
	"log"
	"math"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/data"
)

var (
	monday  = time.Date(2021, 1, 4, 0, 0, 0, 0, time.UTC)
	tuesday = monday.AddDate(0, 0, 1)
)

func ExampleNewPanel() {
	assets := []string{"A", "B", "C"}
	panel, err := data.NewPanel([]time.Time{tuesday, monday}, assets, mat.NewDense(2, 3, []float64{
		0.02, 0.00, -0.01,
		0.01, -0.02, 0.03,
	}))
	if err != nil {
		log.Fatal(err)
	}
	size := data.Exposures{
		Name: "styles", Assets: assets, Columns: []string{"size"}, Values: mat.NewVecDense(3, []float64{30, 10, 20}),
	}
	if err := panel.AddExposures(size); err != nil {
		log.Fatal(err)
	}
	sector := data.Industries{Name: "sector", Assets: assets, Labels: []string{"oil", "gas", "oil"}}
	if err := panel.AddIndustries(sector); err != nil {
		log.Fatal(err)
	}
	view, err := panel.Columns(nil)
	if err != nil {
		log.Fatal(err)
	}
	exposures, err := view.At(0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.FormatDate(panel.Dates[0]), panel.Returns.Row(0))
	fmt.Println(exposures.Candidates)
	fmt.Println(mat.Formatted(exposures.Values.Dense()))
	// Output:
	// 2021-01-04 [0.01 -0.02 0.03]
	// [{size [size]} {sector [gas oil]}]
	// ⎡ 1  -1   0⎤
	// ⎢ 0   1   0⎥
	// ⎣ 1   0   1⎦
}

func TestNewPanelChecksAsLoadDoes(t *testing.T) {
	days, two := []time.Time{tuesday, monday}, []string{"A", "B"}
	for message, c := range map[string]struct {
		dates  []time.Time
		assets []string
		values []float64
	}{
		"is 2×2, but is labelled as 2×1":  {days, two[:1], []float64{0, 0, 0, 0}},
		"is empty":                        {nil, two, []float64{0, 0, 0, 0}},
		"both column 0 and column 1":      {days, []string{"A", "A"}, []float64{0, 0, 0, 0}},
		"on both row 0 and row 1":         {[]time.Time{monday, monday}, two, []float64{0, 0, 0, 0}},
		"row 1, column A is infinite":     {days, two, []float64{0, 0, math.Inf(1), 0}},
		"number, and looks like prices, ": {days, two, []float64{10, 20, 10.1, 20.2}},
	} {
		_, err := data.NewPanel(c.dates, c.assets, mat.NewDense(2, 2, c.values))
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}
