package table_test

import (
	"context"
	"fmt"
	"log"

	"hyfa.dev/hyfa/core/data/table"
)

// The file has a title, semicolons, decimal commas and days before months.
func ExampleOpen() {
	t, err := table.Open("testdata/german.csv", table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	dates, err := t.Dates(0)
	if err != nil {
		log.Fatal(err)
	}
	prices, err := t.Numbers(context.Background(), []int{1, 2}, table.Fractions)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Header)
	for row, date := range dates {
		fmt.Println(date.Format("2 Jan 2006"), prices.Row(row))
	}
	// Output:
	// [Datum SAP BMW]
	// 2 Jan 2024 [136.44 101.38]
	// 3 Jan 2024 [NaN 1000.5]
}
