package stepwise

import "math"

// leastPeriods is how many scores it takes before their spread says anything.
const leastPeriods = 10

// average holds the decayed sums behind a mean and its standard error.
type average struct {
	Weight, SquaredWeight, Sum, Squares float64
}

func (a *average) fade(decay float64) {
	*a = average{decay * a.Weight, decay * decay * a.SquaredWeight, decay * a.Sum, decay * a.Squares}
}

func (a *average) add(x float64) {
	*a = average{a.Weight + 1, a.SquaredWeight + 1, a.Sum + x, a.Squares + x*x}
}

// estimate is a figure and the variance of its error, which is infinite if nothing is known.
type estimate struct{ mean, variance float64 }

func (a average) estimate() estimate {
	const leastVariance = 1e-18 // the rounding of a log-likelihood, squared
	periods := a.Weight * a.Weight / a.SquaredWeight
	if !(periods >= leastPeriods) {
		return estimate{variance: math.Inf(1)}
	}
	mean := a.Sum / a.Weight
	return estimate{mean, max((a.Squares/a.Weight-mean*mean)/(periods-1), leastVariance)}
}

// surprises returns each candidate's usual surprise. Much of it is common to all: a given factor spares the
// estimator a statistical one, which would have been overfitted. So each is shrunk towards the common mean, by as
// much as its noise exceeds the real differences among them.
func (l ledger) surprises() []estimate {
	own := make([]estimate, len(l))
	for candidate, r := range l {
		own[candidate] = r.Surprise.estimate()
	}
	spread := spreadAmong(own)
	common := pool(own, spread)
	for candidate, e := range own {
		if !math.IsInf(e.variance, 1) {
			kept := spread / (spread + e.variance)
			own[candidate] = estimate{
				kept*e.mean + (1-kept)*common.mean, kept*e.variance + (1-kept)*(1-kept)*common.variance,
			}
		}
	}
	return own
}

// pool returns the common mean of estimates whose true values have the given variance around it.
func pool(estimates []estimate, spread float64) estimate {
	var sum, precision float64
	for _, e := range estimates {
		sum, precision = sum+e.mean/(e.variance+spread), precision+1/(e.variance+spread)
	}
	return estimate{sum / precision, 1 / precision}
}

// spreadAmong returns the variance of the true values behind some estimates, by the method of moments.
func spreadAmong(estimates []estimate) float64 {
	common := pool(estimates, 0)
	var known, misfit, squaredPrecisions float64
	for _, e := range estimates {
		if !math.IsInf(e.variance, 1) {
			known++
			misfit += (e.mean - common.mean) * (e.mean - common.mean) / e.variance
			squaredPrecisions += 1 / (e.variance * e.variance)
		}
	}
	room := 1/common.variance - squaredPrecisions*common.variance
	if known < 2 || misfit <= known-1 || !(room > 0) {
		return 0
	}
	return (misfit - (known - 1)) / room
}
