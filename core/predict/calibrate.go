package predict

import "math"

// record is how far earlier forecasts came true. Each date gives a slope of its returns on its forecasts, whose
// noise falls with the forecasts' variance.
type record struct {
	dates                 int
	weights, sum, squares float64 // of those variances, and of the slopes and their squares weighted by them
}

// add takes in a date's forecasts, and its returns, which may be NaN.
func (r *record) add(forecasts, returns []float64) {
	var n, origin, sx, sy, xx, xy float64
	for i, y := range returns {
		if math.IsNaN(y) {
			continue
		}
		if n++; n == 1 { // so that equal forecasts have a variance of exactly 0
			origin = forecasts[i]
		}
		x := forecasts[i] - origin
		sx, sy, xx, xy = sx+x, sy+y, xx+x*x, xy+x*y
	}
	variance, covariance := (xx-sx*sx/n)/n, (xy-sx*sy/n)/n
	if variance > 0 {
		r.dates++
		r.weights, r.sum, r.squares = r.weights+variance, r.sum+covariance, r.squares+covariance*covariance/variance
	}
}

// scale returns the slope to expect next: its posterior mean, from a flat prior between 0 and 1 and noise of unknown
// size. It is a half until the dates can tell that size.
func (r record) scale() float64 {
	const fewestDates, points = 3, 200
	if r.dates < fewestDates {
		return 0.5
	}
	estimate := r.sum / r.weights
	scatter := max(r.squares/r.weights-estimate*estimate, 1e-12)
	misfit := func(slope float64) float64 { return scatter + (slope-estimate)*(slope-estimate) }
	var sum, total float64
	least := misfit(min(max(math.Round(estimate*points), 0), points) / points)
	for k := range points + 1 {
		slope := float64(k) / points
		likelihood := math.Pow(least/misfit(slope), float64(r.dates)/2)
		sum, total = sum+slope*likelihood, total+likelihood
	}
	return sum / total
}

// Expected returns the forecasts as an optimiser should take them: drawn towards their mean by Scale.
func (f Forecast) Expected() []float64 {
	mean, expected := 0.0, make([]float64, len(f.Returns))
	for _, r := range f.Returns {
		mean += r / float64(len(f.Returns))
	}
	for i, r := range f.Returns {
		expected[i] = mean + f.Scale*(r-mean)
	}
	return expected
}
