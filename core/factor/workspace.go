package factor

import (
	"sync"

	"hyfa.dev/hyfa/core/kernel"
)

// workspaceArenas are kept apart, since an arena that changed places with a solver's would make both as large.
var workspaceArenas = sync.Pool{New: arenas.New}

// Workspace is the kernel for an estimator with mathematics of its own. Its results need no dst, and their memory
// is used again after Close, so none of them may be kept in a model. It serves one goroutine.
type Workspace struct {
	algebra
}

// NewWorkspace returns a workspace on the given engine.
func NewWorkspace(e *kernel.Engine) Workspace {
	return Workspace{algebra{e, workspaceArenas.Get().(*arena)}}
}

// Close frees every matrix of the workspace.
func (w Workspace) Close() { w.arena.release(&workspaceArenas) }

// Scope returns a function that frees every matrix made from now until its call.
func (w Workspace) Scope() func() { return w.scope() }

// Zeros returns a zero matrix.
func (w Workspace) Zeros(rows, cols int) kernel.Matrix { return w.matrix(rows, cols) }

// Row returns a copy of the values, as a matrix of one row.
func (w Workspace) Row(values []float64) kernel.Matrix {
	row := w.matrix(1, len(values))
	copy(row.Data, values)
	return row
}

// Product returns x·y.
func (w Workspace) Product(x, y kernel.Matrix) kernel.Matrix { return w.mul(x, y) }

// ProductT returns x·yᵀ.
func (w Workspace) ProductT(x, y kernel.Matrix) kernel.Matrix {
	product := w.matrix(x.Rows, y.Rows)
	w.MulT(product, x, y)
	return product
}

// Transposed returns xᵀ.
func (w Workspace) Transposed(x kernel.Matrix) kernel.Matrix { return w.transpose(x) }

// Scaled returns x with each column multiplied by its scale.
func (w Workspace) Scaled(x kernel.Matrix, scales []float64) kernel.Matrix {
	return w.scaled(x, w.Row(scales))
}
