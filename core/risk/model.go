package risk

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Model is a forecast of the covariance of one period's returns.
//
// In factor form it is B·X·Bᵀ + diag(Specific), where B and X are nil if there are no factors.
// A model with no factor form sets Covariance alone.
type Model struct {
	// Assets are the History's columns that the model covers, ascending. Nil means all of them.
	// An estimator may leave out assets that it knows too little of; the host fills them in.
	Assets []int

	Factors          []string      // k names
	Exposures        *mat.Dense    // B, m×k
	FactorCovariance *mat.SymDense // X, k×k, positive semidefinite
	Specific         []float64     // m positive variances

	Covariance *mat.SymDense // m×m, positive definite
}

// Size returns the number of assets that the model covers.
func (m *Model) Size() int {
	if m.Covariance != nil {
		return m.Covariance.SymmetricDim()
	}
	return len(m.Specific)
}

// Covered returns the History's columns that the model covers.
func (m *Model) Covered() []int {
	if m.Assets == nil {
		return FullSet(m.Size()).Candidates
	}
	return m.Assets
}

// CheckAssets reports a model whose assets are not columns of a History with the given number.
func (m *Model) CheckAssets(columns int) error {
	if m.Assets == nil && m.Size() != columns {
		return fmt.Errorf("the model covers %d assets, not all %d, and does not say which", m.Size(), columns)
	}
	return checkIndexes("the model's assets", m.Assets, columns)
}

// Among returns the model of those of the given assets, ascending, that it covers, or nil if that is none.
// If it is all that it covers, the result is m itself.
func (m *Model) Among(assets []int) *Model {
	var kept, places []int
	for place, asset := range m.Covered() {
		for len(assets) > 0 && assets[0] < asset {
			assets = assets[1:]
		}
		if len(assets) > 0 && assets[0] == asset {
			kept, places = append(kept, asset), append(places, place)
		}
	}
	switch len(kept) {
	case m.Size():
		return m
	case 0:
		return nil
	}
	part := &Model{Assets: kept, Factors: slices.Clone(m.Factors), FactorCovariance: m.FactorCovariance}
	if m.Covariance != nil {
		part.Covariance = &mat.SymDense{}
		part.Covariance.SubsetSym(m.Covariance, places)
		return part
	}
	part.Specific = make([]float64, len(kept))
	if len(m.Factors) > 0 {
		part.Exposures = mat.NewDense(len(kept), len(m.Factors), nil)
	}
	for i, place := range places {
		part.Specific[i] = m.Specific[place]
		if part.Exposures != nil {
			copy(part.Exposures.RawRowView(i), m.Exposures.RawRowView(place))
		}
	}
	return part
}

// Dense returns the covariance as a full matrix. It costs O(m²·k); the factor form serves most needs without it.
func (m *Model) Dense() *mat.SymDense {
	if m.Covariance != nil {
		return m.Covariance
	}
	size := m.Size()
	full := mat.NewDense(size, size, nil)
	if len(m.Factors) > 0 {
		full.Product(m.Exposures, m.FactorCovariance, m.Exposures.T())
	}
	for i, variance := range m.Specific {
		full.Set(i, i, full.At(i, i)+variance)
	}
	return mat.NewSymDense(size, full.RawMatrix().Data)
}
