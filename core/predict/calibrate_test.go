package predict

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestScaleFindsAPlantedSlopeWithinItsBounds(t *testing.T) {
	for slope, want := range map[float64]float64{-1: 0, 0.2: 0.2, 0.8: 0.8, 3: 1} {
		random, r := rand.New(rand.NewPCG(1, 2)), record{}
		r.add([]float64{1, 1, 1}, []float64{1, 2, 3})
		if r.add([]float64{1, 2}, []float64{math.NaN(), math.NaN()}); r.dates != 0 || r.scale() != 0.5 {
			t.Fatalf("without evidence, %d dates give %v", r.dates, r.scale())
		}
		forecasts, returns := make([]float64, 50), make([]float64, 50)
		for range 200 {
			market := random.NormFloat64()
			for i := range forecasts {
				forecasts[i] = 5 + random.NormFloat64()
				returns[i] = market + slope*forecasts[i] + random.NormFloat64()
			}
			returns[0] = math.NaN()
			r.add(forecasts, returns)
		}
		if got := r.scale(); !(math.Abs(got-want) < 0.04) {
			t.Errorf("a slope of %v gives %v", slope, got)
		}
	}
}
