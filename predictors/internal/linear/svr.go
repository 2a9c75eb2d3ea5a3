package linear

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/target"
)

const (
	kernelLinear = "linear"
	kernelRBF    = "rbf"

	heldShare = 0.25 // of the window's dates, the latest, on which settings are compared
)

// SVR minimises
//
//	(‖w‖² + b²) / 2 + C·Σ max(0, |y − b − w·x| − Epsilon)
//
// where x is the features, or else random features whose products are near exp(−Gamma·distance²).
type SVR struct {
	Kernel  string   `option:"kernel" choices:"linear,rbf" help:"rbf also learns curves and interactions"`
	C       *float64 `option:"c" min:"1e-12" max:"1e6" help:"the weight of the misses; by default, validated"`
	Epsilon *float64 `option:"epsilon" min:"0" help:"the largest miss that costs nothing; by default, validated"`
	Gamma   *float64 `option:"gamma" min:"1e-100" max:"1e6" help:"for rbf: how fast likeness fades; by default, validated"`

	RandomFeatures int `option:"random_features" min:"2" max:"2048" help:"for rbf: how many stand in for the kernel"`
}

// NewSVR returns the default options.
func NewSVR() SVR { return SVR{Kernel: kernelLinear, RandomFeatures: 256} }

// Plan refuses an option that would have no effect.
func (s SVR) Plan(risk.Shape) (risk.Plan, error) {
	if s.Gamma != nil && s.Kernel != kernelRBF {
		return risk.Plan{}, risk.OptionErrorf("gamma", `needs kernel = "rbf"`)
	}
	return risk.Plan{}, nil
}

// Fit trains on the window.
func (s SVR) Fit(ctx context.Context, t risk.Training, learnt target.Options) (risk.Trained, error) {
	if _, err := s.Plan(risk.Shape{}); err != nil {
		return risk.Trained{}, err
	}
	window, units := learnt.Apply(t.Window)
	m := &machine{SVR: s, engine: t.Kernel(), window: withReturns(window), seed: t.Seed}
	if len(m.window) == 0 {
		return risk.Trained{}, errNoReturns
	}
	m.stack(1)
	if m.spread = spreadOf(m.engine, m.features); !(m.spread+kernel.LongDot(m.y, m.y) < math.Inf(1)) {
		return risk.Trained{}, errOverflow
	}

	var trained risk.Trained
	grid := m.grid()
	switch trained.Chosen = grid.middle(); {
	case len(grid) == 0:
	case len(m.window) == 1:
		trained.Warnings = []string{warnOneDate}
	default:
		trained.Chosen = m.validate(ctx, grid.settings())
	}
	m.lift(ctx, trained.Chosen)
	stages := exactStages
	if m.waves != nil {
		stages = kernelStages
	}
	fit := newTube(m.engine, m.x, m.y)
	converged := fit.solve(ctx, m.cost(trained.Chosen), stages)
	if err := ctx.Err(); err != nil {
		return risk.Trained{}, err
	}
	last := len(fit.w) - 1
	flat := plane{fit.w[:last], fit.w[last], units}
	if trained.Forecaster = flat; m.waves != nil {
		trained.Forecaster = curved{m.waves, flat}
	}
	trained.Warnings = append(trained.Warnings, warnings(flat.w, converged)...)
	return trained, nil
}

// machine is an SVR at work on one window.
type machine struct {
	SVR
	engine *kernel.Engine
	window []risk.CrossSection
	seed   uint64

	features kernel.Matrix // a row for each return, which ends in a 1
	y        []float64
	ends     []int   // of each date's rows
	spread   float64 // the sum of the features' variances, or 1 if none varies

	x     kernel.Matrix // what is regressed on: the features, or their waves and a 1
	waves *waves
}

// stack takes every stride-th row of each date that has a return.
func (m *machine) stack(stride int) {
	rows, width := 0, m.window[0].Values.Cols
	for _, s := range m.window {
		rows += len(s.Returns)/stride + 1
	}
	m.features, m.y = kernel.NewMatrix(rows, width+1), make([]float64, 0, rows)
	for _, s := range m.window {
		skip := 0
		for i, r := range s.Returns {
			if !isKnown(r) {
				continue
			}
			if skip--; skip < 0 {
				skip = stride - 1
				row := m.features.Row(len(m.y))
				row[copy(row, s.Values.Row(i))] = 1
				m.y = append(m.y, r)
			}
		}
		m.ends = append(m.ends, len(m.y))
	}
	m.features = m.features.Slice(0, len(m.y))
	m.x = m.features
}

// spreadOf returns the sum of the variances of the columns of x, of which the last is ones; or 1 if none varies.
func spreadOf(e *kernel.Engine, x kernel.Matrix) (spread float64) {
	squares, sums, ones := kernel.NewMatrix(1, x.Cols), kernel.NewMatrix(1, x.Cols), kernel.NewMatrix(1, x.Rows)
	floats.AddConst(1, ones.Row(0))
	e.ColumnDots(squares, x, x)
	e.Mul(sums, ones, x)
	n := float64(x.Rows)
	for j, sum := range sums.Row(0) {
		if variance := squares.At(0, j)/n - (sum/n)*(sum/n); !(variance < 1e-9*squares.At(0, j)/n) {
			spread += variance
		}
	}
	return cmp.Or(spread, 1)
}

// grid follows the sizes of the data. The unit of c roughly halves the coefficient of a typical feature.
func (m *machine) grid() (g grid) {
	if m.Kernel == kernelRBF {
		g = g.open("gamma", m.Gamma, scaled(1/m.spread, 0.03, 0.3)...)
	}
	size, width := typicalSize(m.y), float64(max(m.features.Cols-1, 1))
	return g.open("epsilon", m.Epsilon, scaled(size, 0, 0.5)...).openWith("c", m.C, func(s setting) []float64 {
		variance := m.spread / width
		if m.Kernel == kernelRBF {
			variance = -math.Expm1(-2*s.value("gamma", m.Gamma)*m.spread) / width
		}
		return scaled(size/(float64(len(m.y))*variance), 0.3, 3, 30)
	})
}

func (m *machine) cost(s setting) cost { return cost{s.value("c", m.C), s.value("epsilon", m.Epsilon)} }

// lift makes x what a setting regresses on, and reports whether that changed it.
func (m *machine) lift(ctx context.Context, s setting) bool {
	gamma := s.value("gamma", m.Gamma)
	if m.Kernel != kernelRBF || m.waves != nil && m.waves.gamma == gamma {
		return false
	}
	first := m.waves == nil
	m.waves = newWaves(m.features.Cols-1, m.RandomFeatures, gamma, m.seed)
	if first {
		m.x = kernel.NewMatrix(len(m.y), m.waves.count()+1)
	}
	m.waves.at(ctx, m.engine, m.x, m.features)
	for i := range m.x.Rows {
		m.x.Set(i, m.x.Cols-1, 1)
	}
	return true
}

// validate returns the setting whose rough fit to the earlier dates errs least on the later ones. It thins a large
// window, in which the noise of dates outweighs that of rows.
func (m *machine) validate(ctx context.Context, settings []setting) setting {
	const leastRows, rowsPerFeature = 8000, 200
	pilot := &machine{SVR: m.SVR, engine: m.engine, window: m.window, seed: m.seed}
	pilot.stack(max(1, len(m.y)/max(leastRows, rowsPerFeature*m.features.Cols)))
	earlier, _ := target.Split(m.window, heldShare)
	first, misses := pilot.ends[len(earlier)-1], make([]float64, len(settings))
	var fit *tube
	for k := 0; k < len(settings) && ctx.Err() == nil; k++ {
		if pilot.lift(ctx, settings[k]) || fit == nil {
			fit = newTube(m.engine, pilot.x.Slice(0, first), pilot.y[:first])
		}
		cost := m.cost(settings[k])
		cost.c *= float64(len(m.y)) / float64(first) // so that the penalty weighs as it will on the whole window
		fit.solve(ctx, cost, roughStages)
		for date := len(earlier); date < len(pilot.ends); date++ {
			from, to := pilot.ends[date-1], pilot.ends[date]
			forecasts := times(m.engine, kernel.NewMatrix(1, to-from), pilot.x.Slice(from, to), fit.w)
			misses[k] += absoluteMiss(forecasts, pilot.y[from:to])
		}
	}
	return settings[floats.MinIdx(misses)]
}

// absoluteMiss returns the sum of a date's misses around their median, which stands for the market's move.
// It overwrites the forecasts.
func absoluteMiss(forecasts, y []float64) (sum float64) {
	misses := floats.SubTo(forecasts, y, forecasts)
	_, sorted := new(kernel.Sorter).Sort(misses)
	median := sorted[len(sorted)/2]
	for _, miss := range misses {
		sum += math.Abs(miss - median)
	}
	return sum
}

// typicalSize returns the mean absolute value, or 1 if all are 0.
func typicalSize(y []float64) (size float64) {
	for _, v := range y {
		size += math.Abs(v)
	}
	return cmp.Or(size/float64(len(y)), 1)
}
