package output_test

import (
	"log"
	"math"
	"os"
	"slices"

	"hyfa.dev/hyfa/core/report/output"
)

// A table is a file that is yet to be written. [output.Write] puts several in a folder, all or none.
func ExampleFormat_Table() {
	columns := []output.Column{output.Text("asset"), output.Float("weight")}
	file := output.CSV.Table("weights", columns, slices.Values([][]any{{"000001", 0.25}, {"A,B", math.NaN()}}))
	if err := file.Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// asset,weight
	// 000001,0.25
	// "A,B",
}
