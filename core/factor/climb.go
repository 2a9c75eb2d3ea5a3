package factor

import (
	"context"
	"errors"
	"math"
)

// method is a way up the surface.
type method interface {
	// try evaluates, into next, a point that should be higher than from.
	try(next, from *point)
	// retreat is told that the last try changed ℓ by gain, which is negative or NaN, and reports whether it has
	// something else to try.
	retreat(gain float64) bool
}

// ascent is the outcome of a climb.
type ascent struct {
	*point
	iterations int
	converged  bool
}

// climb iterates from the model that the surface is set to. It moves only to higher points, so ℓ never falls.
func (o Solver) climb(ctx context.Context, f *surface) (ascent, error) {
	var way method = plainEM{f}
	if o.Method != MethodEM {
		way = newQuasiNewton(f)
	}
	best, trial := ascent{point: f.newPoint(), iterations: 1}, f.newPoint()
	f.evaluate(best.point, f.bestMix)
	if math.IsNaN(best.loglik) {
		return best, errors.New("the likelihood is not a number at the start of the fit")
	}
	assets := float64(f.z.Cols)
	const rounding = 1e-13 // per asset
	lastGain := math.Inf(1)
	for !best.converged && best.iterations < o.MaxIterations {
		if err := ctx.Err(); err != nil {
			return best, err
		}
		way.try(trial, best.point)
		best.iterations++
		gain := trial.loglik - best.loglik
		if !(gain >= 0) {
			best.converged = -gain < rounding*assets || !way.retreat(gain)
			continue
		}
		best.point, trial = trial, best.point
		// Gains shrink geometrically, so this one and all to come add up to gain/(1 − rate).
		rate := gain / lastGain
		best.converged = gain < assets*max(o.Tolerance*(1-rate), rounding)
		lastGain = gain
	}
	return best, nil
}
