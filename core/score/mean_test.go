package score_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/score"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestErrorIsNeweyWest(t *testing.T) {
	const n, width = 50, 7
	x := rt.Normals(1, 1, n).RawRowView(0)
	mean, sum := stat.Mean(x, nil), 0.0
	for i := range x {
		for j := range x {
			sum += max(0, 1-math.Abs(float64(i-j))/width) * (x[i] - mean) * (x[j] - mean)
		}
	}
	rt.Near(t, "the error", score.MeanOf(x).Stderr, math.Sqrt(sum/n/(n-width)), 1e-14)
}

func TestAutocorrelationIsNotTakenForADifference(t *testing.T) {
	const trials, n = 2000, 250
	noise, rejected, naivelyRejected := rt.Normals(2, trials, n), 0.0, 0.0
	for trial := range trials {
		x := noise.RawRowView(trial)
		for i := 1; i < n; i++ {
			x[i] += 0.6 * x[i-1]
		}
		if score.MeanOf(x).PValue() < 0.05 {
			rejected++
		}
		if mean, deviation := stat.MeanStdDev(x, nil); math.Abs(mean) > 1.96*stat.StdErr(deviation, n) {
			naivelyRejected++
		}
	}
	rt.Near(t, "the share rejected", rejected/trials, 0.05, 0.02)
	rt.Near(t, "the share that a plain t-test rejects", naivelyRejected/trials, 0.33, 0.05)
}

func TestPValuesOfDegenerateSeries(t *testing.T) {
	rt.Equal(t, "no difference", score.MeanOf([]float64{0, 0, 0}).PValue(), 1)
	rt.Equal(t, "a constant one", score.MeanOf([]float64{2, 2, 2}).PValue(), 0)
	rt.Equal(t, "one value is too few", math.IsNaN(score.MeanOf([]float64{2}).PValue()), true)
}

func TestTheMarginIsWhereThePValueIsMet(t *testing.T) {
	m := score.MeanOf(rt.Normals(3, 1, 100).RawRowView(0))
	m.Value = m.Margin(0.01)
	rt.Near(t, "the p-value", m.PValue(), 0.01, 1e-9)
	rt.Near(t, "t for 15 degrees of freedom", m.Value/m.Stderr, 2.947, 1e-3)
}
