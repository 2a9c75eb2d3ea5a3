package track

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

const leastDoubt, mostDoubt = 12, 1e4

// covariance is a risk model of the assets' returns over the index's, had the index always had today's weights.
// A last column is the replica's. It has principal factors, and the residual correlations that stand out from noise.
type covariance struct {
	engine     *kernel.Engine
	scores     kernel.Matrix // columns × periods: weighted returns, of norm 1
	loadings   kernel.Matrix // columns × factors, in the units of the scores
	residual   []float64     // the share of each column's variance that the factors leave
	deviations []float64
	specific   []float64
	industries []int
	peers      []float64 // each column's loading on what the factors leave of its industry
	periods    float64   // effective
	doubt      float64   // see between
}

func newCovariance(ctx context.Context, e *kernel.Engine, p Problem, h past, r replica) (*covariance, error) {
	n, m := h.active.Rows, h.active.Cols
	c := &covariance{engine: e, industries: p.Industries, periods: h.effective(), doubt: leastDoubt}
	rows, observed := kernel.NewMatrix(n, m+1), make([]float64, m+1)
	for row, t := range h.periods {
		shift := kernel.Dot(r.weights, h.active.Row(row)) - r.misses[row]
		for i, y := range p.Returns.Row(t) {
			if !math.IsNaN(y) {
				rows.Set(row, i, h.active.At(row, i)-shift)
				observed[i] += h.weights[row]
			}
		}
		rows.Set(row, m, r.misses[row])
	}
	observed[m] = 1
	c.standardise(rows, h.weights, observed)
	c.scores = kernel.NewMatrix(m+1, n)
	c.scores.Transpose(rows)
	if err := c.findFactors(ctx, rows); err != nil {
		return nil, err
	}
	c.findPeers()
	c.shrinkVariances(observed)
	return c, nil
}

// standardise turns returns into scores. Each period is divided by its turbulence, and jumps are clipped.
func (c *covariance) standardise(rows kernel.Matrix, weights, observed []float64) {
	const jump = 6
	measure := func() []float64 {
		squares := kernel.NewMatrix(1, rows.Cols)
		c.engine.ColumnSquares(squares, rows, weights)
		for i, v := range squares.Row(0) {
			squares.Data[i] = max(math.Sqrt(v/max(observed[i], tiny)), tiny)
		}
		return squares.Row(0)
	}
	usual, turbulence := measure(), make([]float64, rows.Rows)
	for t := range rows.Rows {
		squares, count := 10.0, 10.0 // a few assets say little of a period
		for i, y := range rows.Row(t) {
			if z := y / usual[i]; y != 0 {
				squares, count = squares+min(z*z, 9), count+1
			}
		}
		turbulence[t] = squares / count
	}
	mean := kernel.Dot(weights, turbulence)
	for t, v := range turbulence {
		floats.Scale(math.Sqrt(mean/v), rows.Row(t))
	}
	usual = measure()
	for t := range rows.Rows {
		for i, deviation := range usual {
			rows.Set(t, i, min(max(rows.At(t, i), -jump*deviation), jump*deviation))
		}
	}
	c.deviations = measure()
	for t, weight := range weights {
		for i, deviation := range c.deviations {
			rows.Row(t)[i] *= math.Sqrt(weight/max(observed[i], tiny)) / deviation
		}
	}
}

// shrinkVariances moves specific variances a little towards the median, since a search seeks out those that are low
// by chance. In place of the periods that an asset lacks it gets a few of twice the median.
func (c *covariance) shrinkVariances(observed []float64) {
	const borrowed = 20.0 // periods
	share := min(0.05+borrowed/c.periods, 0.5)
	assets := len(observed) - 1
	c.specific = make([]float64, assets+1)
	var moving []float64
	for i, deviation := range c.deviations {
		if c.specific[i] = c.residual[i] * deviation * deviation; deviation > tiny && i < assets {
			moving = append(moving, c.specific[i])
		}
	}
	if len(moving) == 0 {
		return
	}
	median := quantile(moving, 0.5)
	for i, v := range c.specific[:assets] {
		lacking := max(1-observed[i], 0) * borrowed / c.periods
		v = (observed[i]*v + lacking*2*median) / (observed[i] + lacking)
		c.specific[i] = math.Pow(v, 1-share) * math.Pow(median, share)
	}
}

// between returns the covariance of some columns with others.
//
// A residual correlation that is t standard errors from its industry's, or from zero, keeps a share of that
// difference. The share rises from least to most, and is half-way when t² is the doubt.
func (c *covariance) between(some, others []int) kernel.Matrix {
	const least, most = 0.2, 0.9
	products := func(all kernel.Matrix) kernel.Matrix {
		product := kernel.NewMatrix(len(some), len(others))
		c.engine.MulT(product, pickRows(all, some), pickRows(all, others))
		return product
	}
	block, common, scales := products(c.scores), products(c.loadings), make([]float64, len(c.specific))
	for i, v := range c.specific {
		scales[i] = math.Sqrt(v / c.residual[i])
	}
	for a, i := range some {
		row := block.Row(a)
		for b, j := range others {
			shared := common.At(a, b)
			rest := c.residual[i]
			if i != j {
				expected := 0.0
				if c.peers[i] > 0 && c.peers[j] > 0 && c.industries[i] == c.industries[j] {
					expected = c.peers[i] * c.peers[j]
				}
				rest = row[b] - shared - expected
				signal := rest * rest * c.periods / (c.residual[i] * c.residual[j] * c.doubt)
				rest = expected + rest*(most-(most-least)/(1+signal*signal))
			}
			row[b] = shared*(c.deviations[i]*c.deviations[j]) + rest*(scales[i]*scales[j])
		}
	}
	return block
}

// among returns the covariance among some columns. Shrinking each correlation by itself need not leave that positive
// definite, so the doubt grows until it is. In the limit all are shrunk alike.
func (c *covariance) among(columns []int) kernel.Matrix {
	for {
		block := c.between(columns, columns)
		if c.doubt > mostDoubt || !math.IsNaN(c.engine.Invert(block.Clone())) {
			return block
		}
		c.doubt *= 2
	}
}

// times returns the covariance times w.
func (c *covariance) times(w []float64) []float64 {
	const batch = 512 // to bound the memory
	product, all := make([]float64, len(w)), upTo(len(w))
	for from := 0; from < len(w); from += batch {
		to := min(from+batch, len(w))
		block := c.between(all[from:to], all[:to])
		for a := range block.Rows {
			product[from+a] += kernel.Dot(block.Row(a), w)
			floats.AddScaled(product[:from], w[from+a], block.Row(a)[:from])
		}
	}
	return product
}

// tracking returns the tracking variance of the given assets, when held beside the fixed weights.
func (c *covariance) tracking(assets []int, fixed, replica []float64) tracking {
	q := c.among(assets) // first, since it settles the doubt
	gap := append(floats.SubTo(make([]float64, len(fixed)), fixed, replica), 1)
	pull := c.times(gap)
	return tracking{q, pick(pull, assets), kernel.Dot(gap, pull)}
}

// ofMisses returns the covariance of the replica's misses with every column.
func (c *covariance) ofMisses() []float64 {
	return c.between([]int{c.scores.Rows - 1}, upTo(c.scores.Rows)).Row(0)
}
