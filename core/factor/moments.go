package factor

import (
	"errors"
	"fmt"
	"math"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// The forms in which a fit can multiply by S. They give the same model.
const (
	FormAuto    = "auto"    // whichever is cheaper
	FormMoments = "moments" // from S itself: 2·m²·k a product, once S is formed
	FormRows    = "rows"    // as Yᵀ·(Y·Bᵀ): 4·n·m·k a product, with no m×m memory
)

// Moments is S = Σ wₜ·yₜ·yₜᵀ, as far as a fit needs it: its diagonal, and products with it.
type Moments struct {
	Diagonal kernel.Matrix // 1×m, positive

	engine *kernel.Engine
	formed *kernel.Symmetric // nil in the form of rows

	rows    kernel.Matrix
	weights kernel.Matrix // 1×n
	scores  kernel.Matrix // room for B·Yᵀ
}

// NewMoments returns the moments of a problem in the given form. For FormAuto, columns is about how many rows of b,
// over all calls, [Moments.Mul] will be given.
func NewMoments(p risk.Problem, form string, columns int) (*Moments, error) {
	rows, weights := p.History.Weighted(p.Memory)
	if rows.Rows == 0 || rows.Cols == 0 {
		return nil, errors.New("there are no returns to fit")
	}
	m := &Moments{Diagonal: kernel.NewMatrix(1, rows.Cols), engine: p.Kernel(), rows: rows}
	m.weights = kernel.NewMatrix(1, rows.Rows)
	copy(m.weights.Data, weights)

	if form == FormMoments || form != FormRows && worthForming(rows.Rows, rows.Cols, columns, p.Recurring) {
		m.formed = p.History.Moments(m.engine, p.Memory)
		for i := range rows.Cols {
			m.Diagonal.Set(0, i, m.formed.At(i, i))
		}
	} else {
		m.engine.ColumnSquares(m.Diagonal, rows, weights)
	}
	return m, checkVariances(m.Diagonal.Row(0), p.History.Assets())
}

// worthForming compares the flops of the two forms. Over recurring fits, forming S is paid only once.
func worthForming(periods, assets, columns int, recurring bool) bool {
	if recurring {
		return assets <= 2*periods
	}
	return assets*(periods+2*columns) <= 4*periods*columns
}

func checkVariances(variances []float64, assets []string) error {
	// Products of a few variances must stay within the range of a float64.
	const least, most = 1e-60, 1e60
	for i, variance := range variances {
		switch {
		case math.IsNaN(variance):
			return fmt.Errorf("asset %q has missing returns, which this estimator cannot take", assets[i])
		case variance < least:
			return fmt.Errorf("asset %q does not move within the model's memory, so its risk is unknown", assets[i])
		case variance > most:
			return fmt.Errorf("asset %q has returns too large to be real", assets[i])
		}
	}
	return nil
}

// Mul sets dst = b·S.
func (m *Moments) Mul(dst, b kernel.Matrix) {
	if m.formed != nil {
		m.engine.MulSymmetric(dst, b, m.formed)
		return
	}
	if m.scores.Rows < b.Rows {
		m.scores = kernel.NewMatrix(b.Rows, m.rows.Rows)
	}
	scores := m.scores.Slice(0, b.Rows)
	if b.Rows > 0 {
		m.engine.MulT(scores, b, m.rows)
		m.engine.ScaleColumns(scores, scores, m.weights)
		m.engine.Mul(dst, scores, m.rows)
	}
}
