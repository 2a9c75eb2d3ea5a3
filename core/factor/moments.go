package factor

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// The forms in which a fit can multiply by S. They give the same model.
const (
	FormAuto    = "auto"    // whichever is cheaper
	FormMoments = "moments" // from S itself: 2·m²·k a product, once S is formed
	FormRows    = "rows"    // as Yᵀ·(Y·Bᵀ): 4·n·m·k a product, with no m×m memory
)

// leastVariance is too small to be any asset's. With mostVariance, it keeps products of a few within a float64.
const leastVariance, mostVariance = 1e-60, 1e60

// Moments is S = Σ wₜ·yₜ·yₜᵀ, as far as a fit needs it: its diagonal, and products with it.
//
// It covers the assets of the universe that are established: they move, and their returns weigh as much as the latest
// 250 periods or as 40% of the median asset's. The host gives the others a forecast by [Extend].
type Moments struct {
	Assets   []int         // the History's columns that it covers; nil is all
	Diagonal kernel.Matrix // 1×m, positive; each asset's mean square over the periods in which it was observed

	engine *kernel.Engine
	formed *kernel.Symmetric // nil in the form of rows
	gaps   *ragged           // nil if nothing is missing

	rows    kernel.Matrix
	weights kernel.Matrix // 1×n
	scores  kernel.Matrix // room for B·Yᵀ
}

// NewMoments returns the moments of a problem in the given form. For FormAuto, columns is about how many rows of b,
// over all calls, [Moments.Mul] will be given. Ragged returns are always in the form of rows.
func NewMoments(p risk.Problem, form string, columns int) (*Moments, error) {
	p.Engine = p.Kernel()
	rows, weights := p.History.Weighted(p.Memory)
	if rows.Rows == 0 || rows.Cols == 0 {
		return nil, errors.New("there are no returns to fit")
	}
	m := &Moments{engine: p.Engine, rows: rows, weights: kernel.NewMatrix(1, rows.Rows)}
	copy(m.weights.Data, weights)
	if universe := p.History.Universe(); (universe == nil || len(universe) == rows.Cols) &&
		!p.History.HasGaps(p.Engine, p.Memory) {
		m.takeComplete(p, form == FormMoments ||
			form != FormRows && worthForming(rows.Rows, rows.Cols, columns, p.Recurring))
	}
	if m.Diagonal.Cols == 0 || floats.Min(m.Diagonal.Row(0)) <= leastVariance {
		m.takeRagged(establishedOf(p))
	}
	if m.Diagonal.Cols == 0 {
		return nil, errors.New("no asset of the universe moves within the model's memory")
	}
	if i := floats.MaxIdx(m.Diagonal.Row(0)); m.Diagonal.Data[i] > mostVariance {
		return nil, fmt.Errorf("asset %q has returns too large to be real", m.name(p.History, i))
	}
	return m, nil
}

func (m *Moments) takeComplete(p risk.Problem, formed bool) {
	m.Diagonal = kernel.NewMatrix(1, m.rows.Cols)
	if !formed {
		m.engine.ColumnSquares(m.Diagonal, m.rows, m.weights.Row(0))
		return
	}
	m.formed = p.History.Moments(m.engine, p.Memory)
	for i := range m.rows.Cols {
		m.Diagonal.Data[i] = m.formed.At(i, i)
	}
}

func (m *Moments) takeRagged(r *ragged) {
	m.Assets, m.rows, m.formed, m.Diagonal = r.assets, r.rows, nil, kernel.NewMatrix(1, len(r.assets))
	floats.DivTo(m.Diagonal.Row(0), r.squares.Row(0), r.coverage.Row(0))
	if !r.complete() {
		m.gaps = r
	}
}

// covered returns the History's columns that the moments cover.
func (m *Moments) covered() []int {
	if m.Assets == nil {
		return risk.FullSet(m.Diagonal.Cols).Candidates
	}
	return m.Assets
}

func (m *Moments) name(h *risk.History, i int) string {
	if m.Assets != nil {
		i = m.Assets[i]
	}
	return h.Assets()[i]
}

// Narrow returns the columns of x, which has one for each of the History's assets, that the moments cover.
func (m *Moments) Narrow(x kernel.Matrix) kernel.Matrix {
	if m.Assets == nil {
		return x
	}
	narrow := kernel.NewMatrix(x.Rows, len(m.Assets))
	narrow.Gather(x, m.Assets)
	return narrow
}

// worthForming compares the flops of the two forms. Over recurring fits, forming S is paid only once.
func worthForming(periods, assets, columns int, recurring bool) bool {
	if recurring {
		return assets <= 2*periods
	}
	return assets*(periods+2*columns) <= 4*periods*columns
}

// Mul sets dst = b·S. A missing return counts as zero here, which serves to start a fit but not to finish one.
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
