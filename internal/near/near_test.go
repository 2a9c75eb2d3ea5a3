package near

import (
	"strings"
	"testing"
)

func TestHint(t *testing.T) {
	for _, c := range []struct{ name, known, want string }{
		{"halflife", "window half_life", `did you mean "half_life"?`},
		{"HFA", "ffa hfa", `did you mean "hfa"?`},
		{"banana", "ffa hfa", "choose from ffa, hfa"},
		{"banana", "", "there are none"},
		{"banana", "c d e f g h i j k l m o p q", "choose from c, d, e, f, g, h, i, j, k, l, m, o and 2 more"},
	} {
		if got := Hint(c.name, strings.Fields(c.known)); got != c.want {
			t.Errorf("Hint(%q, %q) = %q, want %q", c.name, c.known, got, c.want)
		}
	}
}
