package track

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// prior is what to expect of an index's weights: they are positive, most are small, and a few are large.
// It is a mixture of narrow Gaussians on a geometric grid, whose shares start log-normal and are learnt from the data.
// Expectation propagation gives each asset a Gaussian that stands in for it.
type prior struct {
	centres, shares []float64
	precision, pull []float64 // of each stand-in; its mean is pull/precision
}

func newPrior(assets int) *prior {
	const spread, least, step = 1.5, 0.003, 1.4 // of a weight's logarithm; of the mean weight; of the grid
	m := float64(assets)
	precision := m * m / math.Expm1(spread*spread)
	p := &prior{precision: filled(assets, precision), pull: filled(assets, precision/m)}
	for centre := 1.0; centre*m > least; centre /= step {
		z := math.Log(centre*m)/spread + spread/2
		p.centres, p.shares = append(p.centres, centre), append(p.shares, math.Exp(-z*z/2))
	}
	floats.Scale(1/sum(p.shares), p.shares)
	return p
}

// refine moves the stand-ins, and the shares, towards what the given posterior implies.
func (p *prior) refine(means, variances []float64) {
	const pace = 0.7
	odds, learnt := make([]float64, len(p.shares)), make([]float64, len(p.shares))
	for i, variance := range variances {
		// What the data and the other assets' priors say of this weight.
		precision, pull := max(1/variance-p.precision[i], 1e-3), means[i]/variance-p.pull[i]
		mean, variance := p.tilt(odds, precision, pull)
		floats.AddScaled(learnt, 1/float64(len(means)), odds)
		standIn := max(1/variance-precision, 0.25/(mean*mean+variance))
		p.precision[i] += pace * (standIn - p.precision[i])
		p.pull[i] += pace * (mean*(standIn+precision) - pull - p.pull[i])
	}
	floats.Add(p.shares, learnt)
	floats.Scale(0.5, p.shares)
}

// tilt returns the moments of the mixture times a Gaussian, and sets odds to the shares in that product.
func (p *prior) tilt(odds []float64, precision, pull float64) (mean, variance float64) {
	const width = 0.2 // of a component, over its centre
	for c, centre := range p.centres {
		away := centre - pull/precision
		odds[c] = -away * away / (width*width*centre*centre + 1/precision) / 2
	}
	top := floats.Max(odds)
	for c, centre := range p.centres {
		odds[c] = (p.shares[c] + tiny) * math.Exp(odds[c]-top) / math.Sqrt(1+precision*width*width*centre*centre)
	}
	floats.Scale(1/sum(odds), odds)
	squares, total := 0.0, 0.0
	for c, centre := range p.centres {
		if odds[c] == 0 {
			continue
		}
		own := 1 / (width * width * centre * centre)
		away := (centre*own+pull)/(own+precision) - mean
		total += odds[c]
		mean += away * odds[c] / total
		squares += odds[c] * (away*away*(1-odds[c]/total) + 1/(own+precision))
	}
	return mean, squares
}
