package risk

import "gonum.org/v1/gonum/mat"

// Model is a forecast of the covariance of one period's returns.
//
// In factor form it is B·X·Bᵀ + diag(Specific), where B and X are nil if there are no factors.
// A model with no factor form sets Covariance alone.
type Model struct {
	// Assets are the History's columns that the model covers, ascending. Nil means all of them.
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
