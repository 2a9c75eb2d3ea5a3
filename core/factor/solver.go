package factor

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// The solver's methods.
const (
	MethodAccelerated = "accelerated"
	MethodEM          = "em"
)

// Solver finds the model of greatest likelihood. Embedded in an estimator, it brings its options along.
//
//nolint:lll // a tag cannot be broken
type Solver struct {
	Method        string  `option:"solver" choices:"accelerated,em" help:"em is the plain iteration, for comparison"`
	Form          string  `option:"form" choices:"auto,moments,rows" help:"multiply by S itself, by the rows of returns, or by whichever is cheaper"`
	Tolerance     float64 `option:"tolerance" min:"0" help:"stop when the log-likelihood per asset has about this little left to gain"`
	MaxIterations int     `option:"max_iterations" min:"1" help:"stop here even if the fit has not converged"`
	WarmStart     bool    `option:"warm_start" help:"start each fit from the one before"`
}

// NewSolver returns a solver with the default options.
func NewSolver() Solver {
	return Solver{Method: MethodAccelerated, Form: FormAuto, Tolerance: 3e-6, MaxIterations: 5000, WarmStart: true}
}

// Fit fits the problem's set of exposures and the given number of statistical factors.
// The model has those exposures under their own names, and then stat_1, stat_2, … from the strongest down.
func (o Solver) Fit(ctx context.Context, p risk.Problem, statistical int) (risk.Fit, error) {
	p.Engine = p.Kernel()
	names, exposures := p.Exposures()
	const typicalProducts = 20
	moments, err := NewMoments(p, o.Form, typicalProducts*(len(names)+statistical))
	if err != nil {
		return risk.Fit{}, err
	}
	if err := CheckSize(moments.Diagonal.Cols, moments.rows.Rows, len(names), statistical); err != nil {
		return risk.Fit{}, err
	}
	parts := Parts{Assets: moments.Assets, Names: names, Exposures: moments.Narrow(exposures)}
	span, a := NewSpan(p.Engine, parts.Exposures), newAlgebra(p.Engine)
	defer a.close()
	f := newFrame(a, moments, span.Basis, statistical)
	if err := o.start(f, p.Start, identify(names)); err != nil {
		return risk.Fit{}, err
	}
	top, err := o.climb(ctx, f)
	if err != nil {
		return risk.Fit{}, err
	}

	invert(f.precision, top.specific)
	loadings := f.loadings(f.oriented(top.statistical), top.fundamental)
	state := warmStart{identify(names), moments.covered(), statistical, loadings, top.specific}.encode()
	parts.Statistical, parts.Specific = loadings.Slice(0, statistical), top.specific.Row(0)
	parts.Covariance = span.Covariance(p.Engine, f.mul(f.transpose(top.fundamental), top.fundamental))
	if gaps := moments.gaps; gaps != nil && len(gaps.spans) > 0 {
		factors := f.infer(gaps, moments.weights.Row(0), loadings, f.precision, false)
		f.addSpans(moments, factors, loadings, statistical, parts.Specific)
	}
	return risk.Fit{
		Model: parts.Model(), State: state,
		Loglik: top.loglik, Iterations: top.iterations, Unconverged: !top.converged,
		Warnings: FloorWarnings(p.History, parts.Specific, moments),
	}, nil
}

func (o Solver) start(f *frame, state risk.State, set uint64) error {
	if o.WarmStart && state != nil {
		earlier, err := f.decode(state)
		if err != nil || f.startWarm(earlier, earlier.set == set) {
			return err
		}
	}
	f.startCold()
	return nil
}

// oriented returns statistical loadings in the one rotation that makes C₂·R⁻¹·C₂ᵀ diagonal and falling,
// with each factor's sign chosen to load positively on the whole.
func (f *frame) oriented(statistical kernel.Matrix) kernel.Matrix {
	_, rotation := f.eigen(f.gram(statistical, f.scaled(statistical, f.precision)))
	rotated := f.mul(rotation, statistical)
	for i := range rotated.Rows {
		if floats.Sum(rotated.Row(i)) < 0 {
			floats.Scale(-1, rotated.Row(i))
		}
	}
	return rotated
}

// CheckSize refuses more factors than the assets and periods can tell apart, with the largest number that works.
func CheckSize(assets, periods, fundamental, statistical int) error {
	most := min(assets-1-fundamental, periods-1)
	switch {
	case assets == 0 || periods == 0:
		return fmt.Errorf("there are no returns to fit: %d assets and %d periods", assets, periods)
	case statistical < 0:
		return fmt.Errorf("the number of statistical factors cannot be %d", statistical)
	case fundamental >= assets:
		return fmt.Errorf("%d exposures are too many for %d assets; at most %d work", fundamental, assets, assets-1)
	case statistical > most && fundamental == 0:
		return fmt.Errorf("%d factors are too many for %d assets and %d periods; at most %d work",
			statistical, assets, periods, most)
	case statistical > most:
		return fmt.Errorf("%d factors are too many for %d assets and %d periods; at most %d work, %d of them statistical",
			fundamental+statistical, assets, periods, fundamental+most, most)
	}
	return nil
}
