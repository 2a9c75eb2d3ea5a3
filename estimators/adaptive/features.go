package adaptive

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// design holds what the forecast of specific variances knows.
type design struct {
	values kernel.Matrix // a row for each feature: the elements of a matrix of dates × assets
	prior  []float64     // the slopes to use where data are few
}

// features returns the design, and the long-run mean of the squares, on each date of the clock.
func (f *fit) features(c clock, p peers, squares kernel.Matrix) (design, kernel.Matrix) {
	const short, middle, long = 3, 30, 300
	const year, quarter = 365.25, 365.25 / 4
	s := f.newSignals(squares)
	mean := func(rows kernel.Matrix, halfLife float64) kernel.Matrix { return f.smoothed(c, rows, halfLife, nil) }
	ahead := 0.5 + c.horizonDays()/2
	seasonal := func(rows kernel.Matrix, in season) kernel.Matrix { return f.smoothed(c, rows, long, &in) }

	level, size, total, relative := mean(squares, long), mean(s.size, long), mean(s.total, long), mean(s.relative, long)
	volatility := f.each(level, math.Sqrt)
	lately := f.logRatio(mean(s.size, short), size)
	features := []struct {
		values kernel.Matrix
		prior  float64
	}{
		{f.each(level, func(float64) float64 { return 1 }), 0},
		{lately, 0.3},
		{f.logRatio(mean(s.size, middle), size), 0.8},
		{f.logRatio(size, volatility), 0}, // low where a few jumps made the level
		{f.expected(p, lately), 0},
		{f.towardsPeers(p, volatility), 0},
		{f.logRatio(mean(s.total, short), total), 0},
		{f.logRatio(mean(s.total, middle), total), 0},
		{centred(f.logRatio(total, size)), 0},
		{centred(mean(s.signed, 4)), 0},
		{centred(mean(s.signed, 20)), 0},
		{centred(mean(s.signed, 100)), 0},
		{f.logRatio(seasonal(s.size, season{quarter, ahead, max(12, c.horizonDays())}), size), 0},
		{f.logRatio(seasonal(s.relative, season{year, ahead, max(13, ahead)}), relative), 0},
	}
	x := design{values: f.Zeros(len(features), len(level.Data))}
	for j, feature := range features {
		copy(x.values.Row(j), feature.values.Data)
		x.prior = append(x.prior, feature.prior)
	}
	return x, level
}

// signals are the series that features are means of, each periods × assets.
type signals struct {
	size     kernel.Matrix // of the residual
	relative kernel.Matrix // its square, against the period's typical one
	total    kernel.Matrix // the size of the whole return
	signed   kernel.Matrix // the return, in volatilities
}

func (f *fit) newSignals(squares kernel.Matrix) signals {
	const typicalSize, least = 0.8, 0.1 // in volatilities
	n, m := squares.Rows, squares.Cols
	s := signals{f.Zeros(n, m), f.Zeros(n, m), f.Zeros(n, m), f.Zeros(n, m)}
	volatility, inverse := make([]float64, m), make([]float64, m)
	for i, v := range f.variance {
		volatility[i], inverse[i] = math.Sqrt(v), 1/math.Sqrt(v)
	}
	f.eachRow(n, m, func(t int) {
		size, total, signed, square := s.size.Row(t), s.total.Row(t), s.signed.Row(t), squares.Row(t)
		for i, y := range f.returns.Row(t) {
			if math.IsNaN(y) {
				size[i], total[i] = typicalSize*math.Sqrt(square[i]), (typicalSize+least)*volatility[i]
			} else {
				size[i], total[i], signed[i] = math.Sqrt(square[i]), math.Abs(y)+least*volatility[i], y*inverse[i]
			}
		}
		typical := floats.Sum(size) / float64(m)
		floats.ScaleTo(s.relative.Row(t), 1/(typical*typical), square)
	})
	return s
}

func (f *fit) each(x kernel.Matrix, function func(float64) float64) kernel.Matrix {
	result := f.Zeros(x.Rows, x.Cols)
	f.eachRow(x.Rows, 4*x.Cols, func(j int) {
		row := result.Row(j)
		for i, v := range x.Row(j) {
			row[i] = function(v)
		}
	})
	return result
}

// logRatio returns nearly ln(x/y): the first two terms of its series in (x − y)/(x + y). Unlike the logarithm it
// is bounded, so that no wild value is extrapolated.
func (f *fit) logRatio(x, y kernel.Matrix) kernel.Matrix {
	result := f.Zeros(x.Rows, x.Cols)
	for j := range x.Rows {
		row, below := result.Row(j), y.Row(j)
		for i, above := range x.Row(j) {
			v := (above - below[i]) / (above + below[i])
			row[i] = v * (2 + 2.0/3*v*v)
		}
	}
	return result
}

// centred subtracts each row's mean, in place.
func centred(x kernel.Matrix) kernel.Matrix {
	for j := range x.Rows {
		floats.AddConst(-floats.Sum(x.Row(j))/float64(x.Cols), x.Row(j))
	}
	return x
}

// towardsPeers returns how far each logarithm lies below its peers'.
func (f *fit) towardsPeers(p peers, x kernel.Matrix) kernel.Matrix {
	logs := f.each(x, math.Log)
	distance := f.expected(p, logs)
	floats.Sub(distance.Data, logs.Data)
	return distance
}
