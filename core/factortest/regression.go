package factortest

import (
	"math"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/rank"
)

const (
	fewestAssets = 3 // for a regression: two lie on a line whatever they are

	// negligible is the share of a column's sum of squares below which what is left of it is rounding error.
	negligible = 1e-11
)

// relate returns the correlation of y with x, and its slope on x, among those of the members that are in the order.
func relate(x, y []float64, order *rank.Order, members [][]int32) (correlation, slope float64) {
	var n, sx, sy, xx, xy, yy, x0, y0 float64
	for _, assets := range members {
		for _, asset := range assets {
			if !order.Has(int(asset)) {
				continue
			}
			if n == 0 { // measuring from a member keeps the sums small, and those of a constant at zero
				x0, y0 = x[asset], y[asset]
			}
			dx, dy := x[asset]-x0, y[asset]-y0
			n, sx, sy, xx, xy, yy = n+1, sx+dx, sy+dy, xx+dx*dx, xy+dx*dy, yy+dy*dy
		}
	}
	if n < fewestAssets {
		return math.NaN(), math.NaN()
	}
	xx, xy, yy = xx-sx*sx/n, xy-sx*sy/n, yy-sy*sy/n
	return xy / math.Sqrt(xx*yy), xy / xx
}

// jointRegression regresses a period's returns on all the factors, with a constant for each industry.
type jointRegression struct {
	engine  *kernel.Engine
	columns kernel.Matrix // a row for each factor, and then the returns
	gram    kernel.Matrix
	sizes   []float64 // each factor's sum of squares, before it is centred
	sample  [][]int32 // by industry
}

func newJointRegression(factors, assets int, engine *kernel.Engine) *jointRegression {
	return &jointRegression{
		engine: engine, columns: kernel.NewMatrix(factors+1, assets), gram: kernel.NewMatrix(factors+1, factors+1),
		sizes: make([]float64, factors),
	}
}

// slopes fits the members that have any of the factors. Taking out each industry's means stands for its constant.
func (j *jointRegression) slopes(factors []*tracker, members [][]int32, returns []float64) []float64 {
	freedom := j.choose(factors, members)
	for k, f := range factors {
		j.sizes[k] = j.centre(j.columns.Row(k), f.scores)
	}
	j.centre(j.columns.Row(len(factors)), returns)
	j.engine.Gram(j.gram, j.columns, j.columns)
	return j.solve(freedom)
}

// choose sets the sample, and returns its size less the number of constants.
func (j *jointRegression) choose(factors []*tracker, members [][]int32) (freedom int) {
	for len(j.sample) < len(members) {
		j.sample = append(j.sample, nil)
	}
	j.sample = j.sample[:len(members)]
	for i, assets := range members {
		j.sample[i] = j.sample[i][:0]
		for _, asset := range assets {
			for _, f := range factors {
				if f.order.Has(int(asset)) {
					j.sample[i] = append(j.sample[i], asset)
					break
				}
			}
		}
		freedom += max(0, len(j.sample[i])-1)
	}
	return freedom
}

// centre fills dst with the sample's values less their industries' means, and then with zeros.
func (j *jointRegression) centre(dst, values []float64) (squares float64) {
	for _, assets := range j.sample {
		part, sum := dst[:len(assets)], 0.0
		for i, asset := range assets {
			value := values[asset]
			part[i], sum, squares = value, sum+value, squares+value*value
		}
		mean := sum / float64(len(part))
		for i := range part {
			part[i] -= mean
		}
		dst = dst[len(assets):]
	}
	clear(dst)
	return squares
}

// solve factors the Gram matrix in place, by Cholesky's method. A factor that the industries and the factors before
// it explain wholly is left out, with the slope NaN. So are all, if the sample is too small to leave a residual.
func (j *jointRegression) solve(freedom int) []float64 {
	g, count := j.gram, len(j.sizes)
	slopes := nans(count)
	for k := range count {
		row := g.Row(k)[:k]
		left, scale := g.At(k, k)-kernel.Dot(row, row), 0.0
		if left > negligible*j.sizes[k] {
			scale, freedom = 1/math.Sqrt(left), freedom-1
		}
		g.Set(k, k, scale)
		for i := k + 1; i <= count; i++ {
			g.Set(i, k, scale*(g.At(i, k)-kernel.Dot(row, g.Row(i))))
		}
	}
	rest := g.Row(count)
	for k := count - 1; k >= 0 && freedom > 0; k-- {
		if scale := g.At(k, k); scale > 0 {
			slopes[k] = scale * rest[k]
			for i, value := range g.Row(k)[:k] {
				rest[i] -= slopes[k] * value
			}
		}
	}
	return slopes
}
