package factortest

import (
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/rank"
)

// walk is a test under way: the state that its factors share.
type walk struct {
	*Setup
	outcomes
	engine *kernel.Engine

	factorRows, controlRows *data.Raw
	factors                 []*tracker
	controls                []exposure
	joint                   *jointRegression

	// As of the present period, which is row t of the outcomes.
	period, t  int
	eligible   []bool
	industries []data.Industry
	members    [][]int32    // of each industry, those that have a return
	ranks      []float64    // of the returns
	growths    []rank.Order // over each horizon; only kept up where some factor is due
	room       kernel.Matrix
}

// exposure is a column's latest values.
type exposure struct {
	data.RawColumn
	values   []float64
	order    rank.Order
	eligible rank.Order // as of the last sort
}

func (e *exposure) refresh() {
	e.Read(e.values)
	e.order.Sort(e.values)
}

func newWalk(s *Setup) *walk {
	assets := len(s.Panel.Assets)
	w := &walk{
		Setup: s, engine: kernel.New(s.Workers), factorRows: s.Factors.Raw(), controlRows: s.Controls.Raw(),
		eligible: make([]bool, assets), ranks: make([]float64, assets),
		growths: make([]rank.Order, len(s.Horizons)), room: kernel.NewMatrix(len(s.Horizons), assets),
	}
	w.outcomes = newOutcomes(s, w.engine)
	for _, column := range w.controlRows.Columns {
		w.controls = append(w.controls, exposure{RawColumn: column, values: make([]float64, assets)})
	}
	for _, column := range w.factorRows.Columns {
		w.factors = append(w.factors, newTracker(w, column))
	}
	w.joint = newJointRegression(len(w.factors), assets, w.engine.Serial())
	return w
}

// step tests one period. What the factors share comes first, and each then goes its own way.
func (w *walk) step(period int) {
	w.period, w.t = period, period-w.First
	w.factorRows.MoveBefore(period)
	w.controlRows.MoveBefore(period)
	tasks, anyDue := []func(){w.groupReturns}, false
	for _, f := range w.factors {
		if f.Fresh() {
			tasks = append(tasks, f.refresh)
		}
		f.due = f.due || w.isDue(f)
		anyDue = anyDue || f.due
	}
	for asset, status := range w.Market.Statuses(period) {
		w.eligible[asset] = status == portfolio.Eligible
	}
	for i := range w.controls {
		tasks = append(tasks, func() { w.sortControl(&w.controls[i], anyDue) })
	}
	for h := 1; anyDue && h < len(w.Horizons) && w.fits(h); h++ {
		tasks = append(tasks, func() {
			w.growth(w.room.Row(h), w.t, w.Horizons[h])
			w.growths[h].Sort(w.room.Row(h))
		})
	}
	w.do(tasks)

	tasks = []func(){w.regressJointly}
	for _, f := range w.factors {
		tasks = append(tasks, f.step)
	}
	w.do(tasks)
}

func (w *walk) do(tasks []func()) {
	w.engine.Parallel(len(tasks)*len(w.eligible)*rank.Work, len(tasks), func(i int) { tasks[i]() })
}

// fits reports whether the h-th horizon ends within the test.
func (w *walk) fits(h int) bool { return w.period+w.Horizons[h] <= w.End }

// isDue reports whether the schedule calls for a factor's portfolios to be rebalanced.
func (w *walk) isDue(f *tracker) bool {
	if w.Rebalance == (Schedule{}) {
		return f.Fresh()
	}
	return w.Rebalance.Due(w.Panel, w.First, w.period)
}

func (w *walk) sortControl(c *exposure, needed bool) {
	if c.Fresh() {
		c.refresh()
	}
	if needed {
		c.eligible.Restrict(&c.order, w.eligible)
	}
}

// groupReturns lists, by industry, the assets that have a return.
func (w *walk) groupReturns() {
	w.industries = w.factorRows.Industries(w.industries)
	w.members = slices.Grow(w.members[:0], len(w.industries))[:len(w.industries)]
	order := &w.orders[w.t]
	for i, industry := range w.industries {
		w.members[i] = w.members[i][:0]
		for _, asset := range industry.Assets {
			if order.Has(asset) {
				w.members[i], w.ranks[asset] = append(w.members[i], int32(asset)), order.Rank(asset)
			}
		}
	}
}

func (w *walk) regressJointly() {
	for k, slope := range w.joint.slopes(w.factors, w.members, w.returns.Row(w.t)) {
		w.factors[k].found.JointSlope.Values[w.t] = slope
	}
}

func (w *walk) result() *Result {
	r := &Result{
		Settings: w.Settings, Dates: w.Panel.Dates[w.First:w.End], PeriodsPerYear: w.Panel.PeriodsPerYear,
		Factors: make([]Factor, len(w.factors)),
	}
	for _, benchmark := range w.Benchmarks {
		r.Benchmarks = append(r.Benchmarks, benchmark.Name)
	}
	if r.Benchmarks == nil {
		r.Benchmarks = []string{"market"}
	}
	w.engine.Parallel(len(r.Factors)*len(r.Dates)*rank.Work, len(r.Factors), func(k int) {
		r.Factors[k] = w.factors[k].finish()
	})
	family := func(of func(*Factor) *Estimate) {
		var estimates []*Estimate
		for k := range r.Factors {
			estimates = append(estimates, of(&r.Factors[k]))
		}
		Adjust(estimates, w.Tried)
	}
	family(func(f *Factor) *Estimate { return &f.RankIC.Estimate })
	family(func(f *Factor) *Estimate { return &f.JointSlope.Estimate })
	for i := range w.weightings() {
		family(func(f *Factor) *Estimate { return &f.Sorts[i].LongShort.MeanGross })
		family(func(f *Factor) *Estimate { return &f.Sorts[i].Alpha })
	}
	return r
}

func (s *Setup) weightings() []Weighting {
	if s.MarketValues.Rows == 0 {
		return []Weighting{Equal}
	}
	return []Weighting{Equal, ByValue}
}
