package session_test

import (
	"context"
	"fmt"
	"log"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/estimators/ffa"
)

// A library runs components in this process. It can refuse a job before any data are read.
func ExampleLibrary() {
	library, err := session.NewLibrary(ffa.New())
	if err != nil {
		log.Fatal(err)
	}
	choice := session.Choice{Name: "ffa", Options: risk.Options{"factors": 30}}
	_, err = library.Plan(context.Background(), choice, risk.Shape{Assets: 20, Periods: 250})
	fmt.Println(err)
	// Output: factors: 30 factors are too many for 20 assets and 250 periods; at most 19 work
}
