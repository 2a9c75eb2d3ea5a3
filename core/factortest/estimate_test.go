package factortest

import (
	"math"
	"testing"
)

func TestAdjustedPValues(t *testing.T) {
	// statsmodels' multipletests of these and a 1, for one more factor that was tried
	for _, method := range []struct {
		of   func(Estimate) float64
		want []float64
	}{
		{func(e Estimate) float64 { return e.Holm }, []float64{0.09, 0.005, 0.09, 0.044}},
		{func(e Estimate) float64 { return e.FDR }, []float64{0.04, 0.005, 0.04, 0.0275}},
	} {
		e := []Estimate{{P: 0.032}, {P: 0.001}, {P: 0.03}, {P: 0.011}, {P: math.NaN()}}
		Adjust([]*Estimate{&e[0], &e[1], &e[2], &e[3], &e[4]}, 5)
		for i, want := range method.want {
			if got := method.of(e[i]); math.Abs(got-want) > 1e-15 {
				t.Errorf("%v becomes %v, want %v", e[i].P, got, want)
			}
		}
	}
}
