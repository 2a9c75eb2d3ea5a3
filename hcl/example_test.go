package hcl_test

import (
	"fmt"
	"log"

	"hyfa.dev/hyfa/hcl"
)

// A study file becomes plain values, which a Go program can change before it hands them to a core.Orchestrator.
func ExampleLoad() {
	file, err := hcl.Load("../examples/compare.hcl", nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, model := range file.Study.Models {
		fmt.Println(model.Name, model.Estimator.Name)
	}
	// Output:
	// adaptive adaptive
	// statistical ffa
	// fundamental ols
	// hybrid hfa
}
