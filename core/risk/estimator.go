package risk

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
)

// Estimator fits a risk model.
type Estimator interface {
	Component

	// Fit must depend on nothing but the options and the problem, and may be called from several goroutines at once.
	Fit(ctx context.Context, p Problem) (Fit, error)
}

// BatchEstimator is an Estimator that gains from seeing all of a round's fits at once, as when their sets overlap.
// Any other estimator has them spread over threads, a call of Fit for each.
type BatchEstimator interface {
	Estimator

	// FitBatch returns what Fit would for each problem, to the bit. The problems differ only in Set and Start.
	FitBatch(ctx context.Context, problems []Problem) ([]Fit, error)
}

// Problem is one fit to be done. Only History is required.
type Problem struct {
	History *History
	Memory  Memory
	Set     Set // which of the History's exposures to use

	// Start is the State of this set's last fit or, for a new set, that of the last model chosen.
	Start State
	Seed  uint64

	// Recurring says that more fits on this History will follow, so that work which they share is worth doing.
	Recurring bool

	Engine *kernel.Engine // see Kernel
}

// Kernel returns the engine whose threads this fit may use: p.Engine, or else one with all the CPUs.
func (p Problem) Kernel() *kernel.Engine { return orAllCPUs(p.Engine) }

// Moments returns a copy of the History's second moments S under the problem's memory, for use with gonum.
func (p Problem) Moments() *mat.SymDense { return p.History.Moments(p.Kernel(), p.Memory).Dense() }

// Exposures returns the names and the latest values of the set's factors, a factor to a row.
func (p Problem) Exposures() ([]string, kernel.Matrix) {
	if len(p.Set.Candidates) == 0 {
		return nil, kernel.NewMatrix(0, len(p.History.Assets()))
	}
	return p.History.Exposures().Pick(p.Set.Candidates)
}

// Fit is the answer to a Problem. Only Model is required.
type Fit struct {
	Model *Model
	State State

	Loglik      float64 // in sample, per period; see Capabilities.Loglik
	Iterations  int
	Unconverged bool     // the iteration stopped at its limit
	Warnings    []string // for the user; repeats are shown once
}
