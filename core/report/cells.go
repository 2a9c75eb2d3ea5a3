package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// missing stands for a figure that could not be computed.
const missing = "-"

func fixed(x float64, decimals int) string {
	if !finite(x) {
		return missing
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

// figure is fixed with a true minus sign, for the page.
func figure(x float64, decimals int) string {
	size := fixed(math.Abs(x), decimals)
	if finite(x) && x < 0 && size != fixed(0, decimals) {
		return "−" + size
	}
	return size
}

func percent(fraction float64, decimals int) string {
	if !finite(fraction) {
		return missing
	}
	return fixed(100*fraction, decimals) + "%"
}

// signedPercent is percent with a true minus sign, for the page.
func signedPercent(fraction float64, decimals int) string {
	if !finite(fraction) {
		return missing
	}
	return figure(100*fraction, decimals) + "%"
}

func withError(x, stderr float64) string {
	if !finite(x) || !finite(stderr) {
		return fixed(x, 2)
	}
	return fixed(x, 2) + " ± " + fixed(stderr, 2)
}

func duration(seconds float64) string {
	switch {
	case !finite(seconds):
		return missing
	case seconds < 1:
		return fixed(1000*seconds, 0) + " ms"
	case seconds < 100:
		return fixed(seconds, 1) + " s"
	default:
		return time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
	}
}

// quoted sets a name apart from the sentence around it.
func quoted(name string) string { return `"` + name + `"` }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func inPercent(x float64) string { return signedPercent(x, 2) }

// chance shows a p value.
func chance(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fixed(p, 3)
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func spoken(name string) string { return capitalised(strings.ReplaceAll(name, "_", " ")) }
