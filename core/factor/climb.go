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

// plainEM is the textbook iteration: no expansion, and no memory of earlier steps.
type plainEM struct {
	surface
}

func (m plainEM) try(next, from *point) { m.step(next, from) }

func (plainEM) retreat(float64) bool { return false }

// ascent is the outcome of a climb.
type ascent struct {
	*point
	iterations int
	converged  bool
}

// climb iterates from the model that the frame is set to. It moves only to higher points, so ℓ never falls.
func (o Solver) climb(ctx context.Context, f *frame) (ascent, error) {
	s := f.surface()
	var way method = plainEM{s}
	if o.Method != MethodEM {
		way = newQuasiNewton(f, s)
	}
	best, trial := ascent{point: f.newPoint(), iterations: 1}, f.newPoint()
	free := f.scope()
	s.begin(best.point)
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
		free()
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
