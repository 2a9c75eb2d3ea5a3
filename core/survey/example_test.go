package survey_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/survey"
)

// Given a folder, a draft finds the block that each file belongs in. hcl.Write turns it into a study.
func ExampleNewDraft() {
	draft, err := survey.NewDraft(context.Background(), []string{"../../examples/data/market"}, data.Returns{})
	if err != nil {
		log.Fatal(err)
	}
	for _, block := range draft.Blocks {
		fmt.Println(filepath.Base(block.Path), block.Role)
	}
	// Output:
	// prices.csv returns
	// index.csv series
	// sectors.csv industries
	// styles.csv exposures
	// statements.csv statements
}
