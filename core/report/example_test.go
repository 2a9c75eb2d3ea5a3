package report_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/session"
)

// A Go program gets the files of hyfa fit, which output.Write puts in a folder.
func ExampleModelFiles() {
	library, err := session.NewLibrary(builtin.Components()...)
	if err != nil {
		log.Fatal(err)
	}
	fitted, err := core.Orchestrator{Provider: library}.Fit(context.Background(), core.Study{
		Data:   data.Spec{Returns: data.Returns{Path: "../../examples/data/market/prices.csv", Kind: data.Prices}},
		Models: []core.Model{{Name: "statistical", Estimator: session.Choice{Name: "ffa"}}},
	}, "", time.Time{})
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range report.ModelFiles(fitted, output.Parquet) {
		fmt.Println(file.Name)
	}
	// Output:
	// exposures.parquet
	// factor_covariance.parquet
	// specific_variance.parquet
	// factor_returns.parquet
	// residuals.parquet
	// changes.parquet
	// model.json
}
