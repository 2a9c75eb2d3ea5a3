package factortest

import (
	"cmp"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/score"
)

// Estimate is a mean over the periods that have a value.
type Estimate struct {
	Mean, Deviation float64
	Positive        float64 // the share of values above zero
	Periods         int

	Stderr float64 // Newey and West's, with Bartlett weights and no correction
	Lags   int
	P      float64 // two-sided, allowing for the noise in Stderr itself

	// P, adjusted for the number of factors tried. Rank ICs, joint slopes, long-short returns and alphas have these.
	Holm float64 // bounds the chance of any false discovery
	FDR  float64 // Benjamini and Hochberg's, which bounds their expected share
}

// T returns the mean in standard errors.
func (e Estimate) T() float64 { return e.Mean / e.Stderr }

// Mean returns the estimate of a series in which NaN is missing, with the default lags.
func Mean(values []float64) Estimate { return Settings{}.estimate(values) }

// Overlapping is [Mean] for values whose spans of time cover each period the given number of times.
func Overlapping(values []float64, cover int) Estimate { return Settings{}.overlapping(values, cover) }

func (s Settings) estimate(values []float64) Estimate { return s.overlapping(values, 1) }

// overlapping is estimate for values whose spans of time cover each period the given number of times.
func (s Settings) overlapping(values []float64, cover int) Estimate {
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	n := float64(len(values))
	lags := int(4 * math.Pow(n/100, 2.0/9))
	if s.Lags != nil {
		lags = *s.Lags
	}
	// Bartlett weights fall to zero, so they must reach well beyond an overlap to count most of it.
	lags = max(0, min(lags+2*(cover-1), len(values)/2-1))
	m := score.MeanOver(values, lags+1)
	e := Estimate{
		Mean: m.Value, Periods: len(values), Lags: lags, P: m.PValue(), Holm: math.NaN(), FDR: math.NaN(),
		Stderr: m.Stderr * math.Sqrt(1-float64(lags+1)/n),
	}
	var squares, positive float64
	for _, value := range values {
		if squares += (value - e.Mean) * (value - e.Mean); value > 0 {
			positive++
		}
	}
	e.Deviation, e.Positive = math.Sqrt(squares/max(n-1, 0)), positive/n
	return e
}

// Adjust sets Holm and FDR in a family of estimates. The rest of those tried count as having found nothing.
func Adjust(family []*Estimate, tried int) {
	family = slices.DeleteFunc(family, func(e *Estimate) bool { return math.IsNaN(e.P) })
	slices.SortStableFunc(family, func(a, b *Estimate) int { return cmp.Compare(a.P, b.P) })
	holm, rate := 0.0, 1.0
	for i, e := range family {
		holm = max(holm, min(1, e.P*float64(tried-i)))
		e.Holm = holm
	}
	for i, e := range slices.Backward(family) {
		rate = min(rate, e.P*float64(tried)/float64(i+1))
		e.FDR = rate
	}
}
