package factor

import (
	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// How many periods of an asset's own returns its peers are worth, and how many assets of its industry the whole
// market is worth.
const (
	peerLoadingsWeight = 120
	peerSpecificWeight = 5
	marketWeight       = 2
)

// peers holds, for the market and for each industry, its assets' sums: of each exposure, of the specific variance,
// and of 1.
type peers struct {
	market     []float64
	industries map[int][]float64
}

func peersOf(model *risk.Model, industries []int) peers {
	k := len(model.Factors)
	p, row := peers{make([]float64, k+2), map[int][]float64{}}, make([]float64, k+2)
	for place, asset := range model.Covered() {
		if k > 0 {
			copy(row, model.Exposures.RawRowView(place))
		}
		row[k], row[k+1] = model.Specific[place], 1
		floats.Add(p.market, row)
		if industry := industries[asset]; industry >= 0 {
			if p.industries[industry] == nil {
				p.industries[industry] = make([]float64, k+2)
			}
			floats.Add(p.industries[industry], row)
		}
	}
	return p
}

// belief returns what to expect of an asset of an industry, once setGiven has put in its own exposures.
func (p peers) belief(industry int, covariance kernel.Matrix, setGiven func(loadings []float64)) belief {
	k := covariance.Rows
	mean := floats.ScaleTo(make([]float64, k+2), marketWeight/p.market[k+1], p.market)
	if sums := p.industries[industry]; sums != nil {
		floats.Add(mean, sums)
	}
	floats.Scale(1/mean[k+1], mean)
	b := belief{mean[:k], mean[k], covariance, peerLoadingsWeight, peerSpecificWeight}

	// Exposures that bring less risk than the peers' may just miss it, as where an asset has no industry.
	typical := quadratic(b.loadings, covariance)
	setGiven(b.loadings)
	b.specific += max(0, typical-quadratic(b.loadings, covariance))
	return b
}
