package kernel

import (
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
)

// memoryCost is the work, in multiply-adds, of moving one element when there is little to compute on it.
const memoryCost = 8

// Tuning holds the sizes that suit one CPU model. It changes speed, never results.
type Tuning struct {
	SymmetricDepth int `json:"symmetric_depth"` // rows of S in a block of S·Bᵀ
	GeneralDepth   int `json:"general_depth"`   // rows of b in a block of a·b
	UpdateDepth    int `json:"update_depth"`    // periods in a block when S is formed
	ThreadWork     int `json:"thread_work"`     // multiply-adds that make one more thread worthwhile
}

// DefaultTuning suits caches of 32 KiB at the first level and 256 KiB or more at the second.
func DefaultTuning() Tuning {
	return Tuning{SymmetricDepth: 512, GeneralDepth: 32, UpdateDepth: 256, ThreadWork: 100_000}
}

// Valid reports whether every size is positive and small enough to allocate for.
func (t Tuning) Valid() bool {
	depths := []int{t.SymmetricDepth, t.GeneralDepth, t.UpdateDepth}
	return slices.Min(depths) > 0 && slices.Max(depths) <= 1<<16 && t.ThreadWork > 0
}

// Config describes an Engine. The zero value is one portable thread.
type Config struct {
	ISA     ISA // must be Supported
	Threads int
	Tuning  Tuning // DefaultTuning unless it is Valid
}

// Engine runs products on a number of threads. It serves one goroutine at a time, and needs no closing.
type Engine struct {
	isa    ISA
	tuning Tuning
	team   team
}

// New returns an engine on the best instruction set, with the default tuning.
func New(threads int) *Engine { return Config{ISA: Best(), Threads: threads}.New() }

// New returns an engine as configured, with no more threads than Go will run at once.
func (c Config) New() *Engine {
	if !slices.Contains(Supported(), c.ISA) {
		panic(fmt.Sprintf("kernel: %v is not supported here", c.ISA))
	}
	if !c.Tuning.Valid() {
		c.Tuning = DefaultTuning()
	}
	e := &Engine{isa: c.ISA, tuning: c.Tuning}
	e.team.present = make([]atomic.Bool, min(max(c.Threads, 1), runtime.GOMAXPROCS(0)))
	return e
}

// Rest frees the other threads now, and not after a moment's wait for more work. The engine can still be used.
func (e *Engine) Rest() { e.team.job.Store(nil) }

// Serial returns an engine like e with one thread, which any number of goroutines may use at once.
func (e *Engine) Serial() *Engine {
	return &Engine{isa: e.isa, tuning: e.tuning, team: team{present: make([]atomic.Bool, 1)}}
}

// Threads returns the most threads that the engine uses.
func (e *Engine) Threads() int { return len(e.team.present) }

// Parallel calls do for each task in [0, tasks), on as many threads as the work, in multiply-adds, is worth.
// do must not use the engine, but may use its Serial.
func (e *Engine) Parallel(work, tasks int, do func(task int)) {
	e.team.run(e.threadsFor(work), tasks, do)
}

// split is Parallel for a range that is best taken in long runs: it calls do on pieces of [0, n).
func (e *Engine) split(work, n int, do func(from, to int)) {
	threads := e.threadsFor(work)
	if threads == 1 {
		do(0, n)
		return
	}
	// Several pieces to a thread let the others make up for one that starts late.
	pieces := min(n, threads*min(8, work/e.tuning.ThreadWork/threads))
	e.team.run(threads, pieces, func(piece int) { do(piece*n/pieces, (piece+1)*n/pieces) })
}

// splitColumns is split for n groups of columns of a matrix that is stored by rows. Memory streams at full speed
// only in runs of a page or more, so the pieces are no narrower than that unless a thread would go idle.
func (e *Engine) splitColumns(work, n, cols int, do func(from, to int)) {
	const page = 512
	threads := e.threadsFor(work)
	pieces := min(n, threads*max(1, cols/page/threads))
	e.team.run(threads, pieces, func(piece int) { do(piece*n/pieces, (piece+1)*n/pieces) })
}

func (e *Engine) threadsFor(work int) int {
	return max(1, min(e.Threads(), work/e.tuning.ThreadWork))
}

// mustFit panics unless the shapes agree and every matrix has the padding that the tiles rely on.
func mustFit(agree bool, matrices ...Matrix) {
	if !agree {
		panic("kernel: shapes disagree")
	}
	for _, m := range matrices {
		if !m.Valid() {
			panic("kernel: a matrix lacks its padding")
		}
	}
}
