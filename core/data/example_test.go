package data_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/data"
)

func ExampleLoad() {
	const folder = "../../examples/data/market/"
	panel, err := data.Load(context.Background(), data.Spec{
		Returns: data.Returns{Path: folder + "prices.csv", Kind: data.Prices},
		Blocks:  []data.Block{{Name: "styles", Path: folder + "styles.csv"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	view, err := panel.Columns([]string{"size", "value"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(panel.Assets), "assets,", len(panel.Dates), "returns each,", view.Names())
	// Output: 60 assets, 600 returns each, [size value]
}

// A view shows each period only the rows that were known at its close.
func ExampleView_At() {
	monday, assets := time.Date(2024, time.January, 8, 0, 0, 0, 0, time.UTC), []string{"A", "B"}
	tuesday := monday.AddDate(0, 0, 1)
	panel, err := data.NewPanel([]time.Time{monday, tuesday}, assets, mat.NewDense(2, 2, []float64{0.01, -0.02, 0, 0.01}))
	if err != nil {
		log.Fatal(err)
	}
	err = panel.AddExposures(data.Exposures{
		Name: "styles", Columns: []string{"size"}, Standardize: data.AsGiven,
		Dates:  []time.Time{monday, monday, tuesday},
		Assets: []string{"A", "B", "B"},
		Values: mat.NewVecDense(3, []float64{1, 2, 3}),
	})
	if err != nil {
		log.Fatal(err)
	}
	view, _ := panel.Columns(nil)
	for period, date := range panel.Dates {
		exposures, err := view.At(period)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(date.Weekday(), exposures.Values.Row(0))
	}
	// Output:
	// Monday [1 2]
	// Tuesday [1 3]
}
