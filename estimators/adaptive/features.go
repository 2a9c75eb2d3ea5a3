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

// set makes the values feature j.
func (x design) set(j int, values kernel.Matrix) { copy(x.values.Row(j), values.Data) }

// features returns the design, and the long-run mean of the squares, on each date of the clock.
// The series that features are means of are each as large as the returns, so they take turns in one matrix.
func (f *fit) features(c clock, p peers, squares kernel.Matrix) (design, kernel.Matrix) {
	const count, short, middle, long = 14, 3, 30, 300
	const year, quarter = 365.25, 365.25 / 4
	level := f.smoothed(c, squares, long)
	x := design{f.Zeros(count, len(level.Data)), make([]float64, count)}
	x.prior[1], x.prior[2] = 0.3, 0.8
	defer f.Scope()()
	s := f.newSignal(squares)
	mean := func(halfLife float64) kernel.Matrix { return f.smoothed(c, s.rows, halfLife) }
	seasonal := func(in season) kernel.Matrix { return f.seasonal(c, s.rows, long, in) }
	ahead := 0.5 + c.horizonDays()/2

	s.takeSizes()
	size := mean(long)
	free := f.Scope()
	volatility, lately := f.each(level, math.Sqrt), f.logRatio(mean(short), size)
	x.set(1, lately)
	x.set(3, f.logRatio(size, volatility)) // low where a few jumps made the level
	x.set(4, f.expected(p, lately))
	x.set(5, f.towardsPeers(p, volatility))
	free()
	x.set(0, f.each(level, func(float64) float64 { return 1 }))
	x.set(2, f.logRatio(mean(middle), size))
	x.set(12, f.logRatio(seasonal(season{quarter, ahead, max(12, c.horizonDays())}), size))

	s.relateSizes()
	x.set(13, f.logRatio(seasonal(season{year, ahead, max(13, ahead)}), mean(long)))
	free()

	s.takeTotals()
	total := mean(long)
	x.set(6, f.logRatio(mean(short), total))
	x.set(7, f.logRatio(mean(middle), total))
	x.set(8, centred(f.logRatio(total, size)))
	free()

	s.takeSigned()
	for j, halfLife := range []float64{4, 20, 100} {
		x.set(9+j, centred(mean(halfLife)))
	}
	return x, level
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
