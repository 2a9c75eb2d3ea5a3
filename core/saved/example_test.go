package saved_test

import (
	"context"
	"fmt"
	"log"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/saved"
)

func ExampleOpen() {
	model, err := saved.Open(context.Background(), "testdata/v1/factor_csv")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Estimator, "on", data.FormatDate(model.Date), "covers", model.Size(), "assets")
	// Output: hfa on 2024-01-16 covers 5 assets
}
