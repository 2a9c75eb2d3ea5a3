package report

import (
	"encoding/json"
	"io"
	"math"

	"hyfa.dev/hyfa/core/report/output"
)

// number is a float64 that JSON can always hold: NaN and the infinities become null.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if !finite(float64(n)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// list returns a slice that JSON shows as [] when it is empty, so that readers need not test for null.
func list(items []string) []string { return append([]string{}, items...) }

func jsonFile(name string, content any) output.File {
	return output.File{Name: name, Write: func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(content)
	}}
}
