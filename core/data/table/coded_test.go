package table

import (
	"slices"
	"strings"
	"testing"
)

func TestCoderNumbersValuesByFirstAppearance(t *testing.T) {
	for _, values := range []string{"aaabbbccc", "abcabcabc", "cbacba", "abdcdaec", "bacdcde", "acaba"} {
		var coder Coder[string]
		var distinct []string
		for value := range strings.SplitSeq(values, "") {
			if !slices.Contains(distinct, value) {
				distinct = append(distinct, value)
			}
			if got, want := int(coder.Code(value)), slices.Index(distinct, value); got != want {
				t.Errorf("%s in %s has the code %d; want %d", value, values, got, want)
			}
		}
	}
}
