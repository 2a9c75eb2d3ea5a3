package risk

import (
	"context"
	"math"
	"runtime"
	"time"

	"hyfa.dev/hyfa/core/kernel"
)

// Predictor learns to forecast returns from characteristics.
type Predictor interface {
	Component
	// Train must depend on nothing but the options and the training, which it must not change.
	Train(ctx context.Context, t Training) (Trained, error)
}

// Sequential is a Predictor that also reads what an asset's characteristics were before.
type Sequential interface {
	Predictor
	// Lags returns how many earlier cross-sections it reads beside each one, at most MostLags.
	Lags() int
}

// MostLags is the furthest back that a Sequential predictor may look.
const MostLags = 36

// CrossSection is the characteristics of the assets at one close, and what those assets earned next.
type CrossSection struct {
	Date    time.Time
	Assets  []int         // ascending; an asset has the same number in every cross-section
	Values  kernel.Matrix // assets × features, all finite: a missing one is 0, or if not standardised the median
	Returns []float64     // simple, until the next cross-section; NaN where there is none, and nil until they are known
}

// Training is what a predictor may learn from. Only Features and Window are required.
type Training struct {
	Features []string
	Window   []CrossSection // ascending, with their returns, of which hyfa sends at least one
	Earlier  []CrossSection // for a Sequential predictor: those of its lags before the window that exist

	State State // from the last training on these features
	Seed  uint64

	Engine *kernel.Engine // see Kernel
}

// Kernel returns the engine whose threads this training may use: t.Engine, or else one with all the CPUs.
func (t Training) Kernel() *kernel.Engine { return orAllCPUs(t.Engine) }

func orAllCPUs(e *kernel.Engine) *kernel.Engine {
	if e == nil {
		return kernel.New(runtime.GOMAXPROCS(0))
	}
	return e
}

// Stack returns a row of x and an element of y for each asset and date that has a return, in order.
func Stack(sections []CrossSection) (x kernel.Matrix, y []float64) {
	rows, features := 0, 0
	for _, s := range sections {
		rows, features = rows+len(s.Returns), s.Values.Cols
	}
	x, y = kernel.NewMatrix(rows, features), make([]float64, 0, rows)
	for _, s := range sections {
		for i, r := range s.Returns {
			if !math.IsNaN(r) {
				copy(x.Row(len(y)), s.Values.Row(i))
				y = append(y, r)
			}
		}
	}
	return x.Slice(0, len(y)), y
}

// Trained is the answer to a Training. Only Forecaster is required.
type Trained struct {
	Forecaster Forecaster
	State      State
	Chosen     map[string]float64 // the hyper-parameters that it settled on, for the report
	Warnings   []string           // for the user; repeats are shown once
}

// Forecaster is what a predictor has learnt.
type Forecaster interface {
	// Forecast returns the return to expect of each of the present assets. It must depend on nothing but the query
	// and what was learnt, and change neither.
	Forecast(ctx context.Context, q Query) ([]float64, error)
}

// Query asks for the returns that will follow one close.
type Query struct {
	Present CrossSection   // without returns
	Earlier []CrossSection // for a Sequential predictor: those of its lags that exist, ascending

	Engine *kernel.Engine // see Kernel
}

// Kernel returns the engine whose threads this forecast may use: q.Engine, or else one with all the CPUs.
func (q Query) Kernel() *kernel.Engine { return orAllCPUs(q.Engine) }
