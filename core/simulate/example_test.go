package simulate_test

import (
	"fmt"
	"log"

	"hyfa.dev/hyfa/core/simulate"
)

func ExampleRealistic() {
	market, err := simulate.Realistic(simulate.RealisticSpec{Assets: 40, Periods: 250, Gaps: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(market.Returns.Dims())
	for _, file := range market.Files() {
		fmt.Println(file.Name)
	}
	// Output:
	// 250 40
	// prices.csv
	// styles.csv
	// sectors.csv
	// status.csv
	// study.hcl
}
