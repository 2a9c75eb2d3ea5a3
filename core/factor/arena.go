package factor

import (
	"sync"

	"hyfa.dev/hyfa/core/kernel"
)

// arena hands out a fit's working matrices, and takes them back all at once. A warm fit is quicker than the garbage
// collector would be at replacing them.
type arena struct {
	blocks [][]float64
	position
}

// position is how far an arena is used.
type position struct{ block, used int }

var arenas = sync.Pool{New: func() any { return &arena{} }}

// newAlgebra returns an algebra whose matrices last until its close.
func newAlgebra(e *kernel.Engine) algebra { return algebra{e, arenas.Get().(*arena)} }

func (a algebra) close() { a.arena.release(&arenas) }

func (a *arena) release(to *sync.Pool) {
	a.position = position{}
	to.Put(a)
}

// matrix returns a zero matrix. Without an arena, it is an ordinary one.
func (a algebra) matrix(rows, cols int) kernel.Matrix {
	if a.arena == nil {
		return kernel.NewMatrix(rows, cols)
	}
	stride := kernel.StrideFor(cols)
	return kernel.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: a.arena.take(rows * stride)}
}

// scope returns a function that frees every matrix made from now until its call.
func (a algebra) scope() func() {
	mark := a.arena.position
	return func() { a.arena.position = mark }
}

func (a *arena) take(n int) []float64 {
	const firstBlock, doublings = 1 << 14, 6
	if n > firstBlock<<doublings { // kept, it would outlast its use, and be stranded once the history outgrew it
		return kernel.NewMatrix(1, n).Data[:n:n]
	}
	for ; a.block < len(a.blocks); a.block, a.used = a.block+1, 0 {
		if free := a.blocks[a.block][a.used:]; len(free) >= n {
			a.used += n
			clear(free[:n])
			return free[:n:n]
		}
	}
	size := max(n+n/4, firstBlock<<min(len(a.blocks), doublings)) // spare room, since a history grows from fit to fit
	a.blocks, a.used = append(a.blocks, kernel.NewMatrix(1, size).Data), n
	return a.blocks[a.block][:n:n]
}
