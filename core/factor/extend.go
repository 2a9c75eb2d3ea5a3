package factor

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Known is what is known of each of a History's assets besides its returns.
type Known struct {
	Industries []int // a negative number is none
	Factors    []string
	Exposures  kernel.Matrix // a row for each of Factors
}

// Extend returns a model of exactly the wanted assets, ascending, and which of them are thin: not covered by the
// given model, which must be a valid one.
//
// A thin asset has its own exposures to the known factors. Its other loadings and its specific variance come from
// a regression of its returns on the model's factor returns, shrunk towards the means of its industry.
func Extend(p risk.Problem, model *risk.Model, wanted []int, known Known) (*risk.Model, []bool, error) {
	covered, thin := model.Covered(), make([]bool, len(wanted))
	var rows, assets []int // of the thin ones: in the result, and in the History
	for row, asset := range wanted {
		if _, found := slices.BinarySearch(covered, asset); !found {
			thin[row], rows, assets = true, append(rows, row), append(assets, asset)
		}
	}
	if len(rows) == 0 {
		return model.Among(wanted), thin, nil
	}
	if model.Covariance != nil {
		return nil, nil, errors.New("a model with no factor form must cover every asset of the universe")
	}
	p.Engine = p.Kernel()
	a := newAlgebra(p.Engine)
	defer a.close()
	observations, weights := observationsOf(p, assets)
	r, err := a.newRegression(p, model, weights)
	if err != nil {
		return nil, nil, err
	}
	given := make([]int, len(model.Factors)) // each factor's row of the exposures, or −1
	for j, name := range model.Factors {
		if given[j] = slices.Index(known.Factors, name); given[j] < 0 {
			r.free = append(r.free, j)
		}
	}

	extended, groups := widen(model, wanted), peersOf(model, known.Industries)
	r.each(p.Engine, len(rows), func(a algebra, i int) {
		b := groups.belief(known.Industries[assets[i]], r.covariance, func(loadings []float64) {
			for j, row := range given {
				if row >= 0 {
					loadings[j] = known.Exposures.At(row, assets[i])
				}
			}
		})
		loadings, specific := r.update(a, b, observations[i])
		extended.Specific[rows[i]] = specific
		if len(loadings) > 0 {
			extended.Exposures.SetRow(rows[i], loadings)
		}
	})
	return extended, thin, nil
}

// observationsOf returns the returns of the given assets, and the weights of the periods back to the earliest.
func observationsOf(p risk.Problem, assets []int) ([][]observation, []float64) {
	returns := p.History.Returns()
	weights := p.Memory.Weights(returns.Rows)
	spans, observations := spansByAsset(p.History, len(weights)), make([][]observation, len(assets))
	for t := range weights {
		row := returns.Row(returns.Rows - len(weights) + t)
		for i, asset := range assets {
			if y := row[asset]; !math.IsNaN(y) {
				observations[i] = append(observations[i], observation{t, t, y})
			}
		}
	}
	earliest := len(weights) - 1
	for i, asset := range assets {
		observations[i] = append(observations[i], spans[asset]...)
		if !slices.ContainsFunc(observations[i], func(o observation) bool { return o.value != 0 }) {
			observations[i] = nil // a price that never moves tells of no trading, not of no risk
		}
		for _, o := range observations[i] {
			earliest = min(earliest, o.first)
		}
	}
	for _, own := range observations {
		for i := range own {
			own[i].first, own[i].last = own[i].first-earliest, own[i].last-earliest
		}
	}
	return observations, weights[earliest:]
}

// newRegression infers the model's factor returns in the latest periods.
func (a algebra) newRegression(p risk.Problem, model *risk.Model, weights []float64) (*regression, error) {
	root, err := a.factorRoot(model)
	if err != nil {
		return nil, err
	}
	precision := a.matrix(1, model.Size())
	copy(precision.Data, model.Specific)
	invert(precision, precision)
	factors := a.infer(raggedOf(p, model.Covered(), weights), weights, a.loadingsOf(model, root), precision, false)
	scale(factors.uncertainty.Data, 1/floats.Sum(weights))
	return &regression{
		scores: a.mul(factors.scores, root), weights: weights,
		covariance: a.mul(a.transpose(root), root), uncertainty: a.sandwich(a.transpose(root), factors.uncertainty),
	}, nil
}

// widen returns the model on the wanted assets, with zeros for those that it does not cover.
func widen(model *risk.Model, wanted []int) *risk.Model {
	wide := &risk.Model{
		Assets: wanted, Factors: model.Factors, FactorCovariance: model.FactorCovariance,
		Specific: make([]float64, len(wanted)),
	}
	if len(model.Factors) > 0 {
		wide.Exposures = mat.NewDense(len(wanted), len(model.Factors), nil)
	}
	for place, asset := range model.Covered() {
		if row, found := slices.BinarySearch(wanted, asset); found {
			wide.Specific[row] = model.Specific[place]
			if wide.Exposures != nil {
				wide.Exposures.SetRow(row, model.Exposures.RawRowView(place))
			}
		}
	}
	return wide
}
