package linear

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// waves are random Fourier features (Rahimi and Recht, 2007): a sine and a cosine along each of some Gaussian
// directions. The expected product of two rows' waves is exp(−gamma·distance²). Directions are drawn at right angles
// to each other (Yu and others, 2016), which lowers the error, and leaves no feature out by chance.
type waves struct {
	gamma      float64
	directions kernel.Matrix // features × directions
}

// newWaves draws count of them, or one more if that is odd.
func newWaves(features, count int, gamma float64, seed uint64) *waves {
	rng := rand.New(rand.NewPCG(seed, 0))
	w := &waves{gamma, kernel.NewMatrix(features, (count+1)/2)}
	var basis [][]float64
	for k := range w.directions.Cols {
		if len(basis) == features {
			basis = nil
		}
		direction := make([]float64, features)
		for j := range direction {
			direction[j] = rng.NormFloat64()
		}
		length := math.Sqrt(2 * gamma * kernel.LongDot(direction, direction))
		basis = extend(basis, direction)
		for j, v := range direction {
			w.directions.Set(j, k, length*v)
		}
	}
	return w
}

func (w *waves) count() int { return 2 * w.directions.Cols }

// at sets the first columns of dst to the waves of the first columns of x.
func (w *waves) at(ctx context.Context, e *kernel.Engine, dst, x kernel.Matrix) {
	const rowsPerTask, sineCost = 1024, 20
	x.Cols = w.directions.Rows
	height := 1 / math.Sqrt(float64(w.directions.Cols))
	e.Parallel(x.Rows*w.count()*sineCost, (x.Rows+rowsPerTask-1)/rowsPerTask, func(task int) {
		serial, phases := e.Serial(), kernel.NewMatrix(blockRows, w.directions.Cols)
		end := min((task+1)*rowsPerTask, x.Rows)
		for from := task * rowsPerTask; from < end && ctx.Err() == nil; from += blockRows {
			block := x.Slice(from, min(from+blockRows, end))
			serial.Mul(phases.Slice(0, block.Rows), block, w.directions)
			for i := range block.Rows {
				row := dst.Row(from + i)[:w.count()]
				for k, phase := range phases.Row(i) {
					row[2*k], row[2*k+1] = sinCos(phase)
				}
				floats.Scale(height, row)
			}
		}
	})
}

// sinCos is math.Sincos to within a millionth, and several times faster for having no branch: it sums Taylor's series
// for half the angle.
func sinCos(angle float64) (sin, cos float64) {
	turns := angle * (0.5 / math.Pi)
	x := math.Pi * (turns - math.RoundToEven(turns))
	q := x * x
	s := x * (1 - q*(1.0/6-q*(1.0/120-q*(1.0/5040-q*(1.0/362880-q*(1.0/39916800))))))
	c := 1 - q*(1.0/2-q*(1.0/24-q*(1.0/720-q*(1.0/40320-q*(1.0/3628800)))))
	return 2 * s * c, 1 - 2*s*s
}

// curved is the forecaster that is linear in the waves.
type curved struct {
	waves *waves
	plane plane
}

func (c curved) Forecast(ctx context.Context, q risk.Query) ([]float64, error) {
	e, x := q.Kernel(), kernel.NewMatrix(q.Present.Values.Rows, c.waves.count())
	c.waves.at(ctx, e, x, q.Present.Values)
	return c.plane.at(e, x), ctx.Err()
}
