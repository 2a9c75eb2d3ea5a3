package crowding_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/crowding"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const assets = 40

var markets = flag.Uint64("markets", 12, "how many to simulate, with an episode of crowding and without")

// market is simulated by weeks, which keeps many years cheap. The factor x orders the assets, lowest first.
type market struct {
	dates   []time.Time
	returns *mat.Dense            // log
	columns map[string]*mat.Dense // of exposures, shaped as the returns
}

// newMarket has a common return, a factor's and noise. Its valuations wander, and go back to their means.
func newMarket(seed uint64, weeks int) market {
	rng := rand.New(rand.NewPCG(seed, 1))
	m := market{returns: mat.NewDense(weeks, assets, nil), columns: map[string]*mat.Dense{}}
	for _, name := range []string{"x", "ep", "bp", "sp", "is_st"} {
		m.columns[name] = mat.NewDense(weeks, assets, nil)
	}
	for t := range weeks {
		m.dates = append(m.dates, time.Date(2010, 1, 1+7*t, 0, 0, 0, 0, time.UTC))
		common, factor := 0.02*rng.NormFloat64(), 0.005*rng.NormFloat64()
		for i := range assets {
			m.returns.Set(t, i, common+loading(i)*factor+0.03*rng.NormFloat64())
			m.columns["x"].Set(t, i, loading(i))
			for _, name := range []string{"ep", "bp", "sp"} {
				m.columns[name].Set(t, i, 0.9*m.columns[name].At(max(t-1, 0), i)+0.1*rng.NormFloat64())
			}
		}
	}
	return m
}

func loading(asset int) float64 { return 2*float64(asset)/(assets-1) - 1 }

func (m market) panel(t *testing.T) *data.Panel {
	panel, err := data.NewPanel(m.dates, rt.Names("a", assets), m.returns)
	rt.Check(t, err)
	e := data.Exposures{Name: "styles", Columns: []string{"x", "ep", "bp", "sp", "is_st"}}
	var values []float64
	for row, date := range m.dates {
		for i, asset := range panel.Assets {
			e.Dates, e.Assets = append(e.Dates, date), append(e.Assets, asset)
			for _, name := range e.Columns {
				values = append(values, m.columns[name].At(row, i))
			}
		}
	}
	e.Values = mat.NewDense(len(e.Assets), len(e.Columns), values)
	rt.Check(t, panel.AddExposures(e))
	return panel
}

func run(t *testing.T, panel *data.Panel, workers int, job core.Crowding) (*crowding.Result, error) {
	library, err := session.NewLibrary(builtin.Components()...)
	rt.Check(t, err)
	if job.Name = "job"; job.Factor == nil {
		job.Factor = []string{"x"}
	}
	o := core.Orchestrator{Provider: library, Workers: workers}
	results, err := o.Run(t.Context(), core.Study{Panel: panel, Jobs: []core.Job{job}})
	if err != nil {
		return nil, err
	}
	return results.Jobs[0].Outcome.(*core.CrowdingMeasured).Result, nil
}

func (m market) measure(t *testing.T, job core.Crowding) *crowding.Result {
	t.Helper()
	r, err := run(t, m.panel(t), 1, job)
	rt.Check(t, err)
	return r
}

// shown is all that users see of readings, to the bit.
func shown(readings ...crowding.Reading) (lines []string) {
	for _, r := range readings {
		lines = append(lines, fmt.Sprint(r.Date, r.Values, r.Percentiles, r.Weights, r.Crowded))
	}
	return lines
}

// crowdInto lets money flow into the factor for half a year before a crash: the legs' prices part, which moves their
// valuations, and the flows move their members together, the long leg's most.
func (m market) crowdInto(seed uint64, crash int) {
	const weeks = 26
	rng, gain := rand.New(rand.NewPCG(seed, 2)), 0.0
	for t := crash - weeks; t < crash; t++ {
		flow := 0.02 * rng.NormFloat64()
		gain += 0.01
		for i := range assets {
			m.returns.Set(t, i, m.returns.At(t, i)+0.01*loading(i)+flow*max(loading(i), loading(i)/2))
			for _, name := range []string{"ep", "bp", "sp"} {
				m.columns[name].Set(t, i, m.columns[name].At(t, i)-gain*loading(i))
			}
		}
	}
	for i := range assets {
		m.returns.Set(crash, i, m.returns.At(crash, i)-gain*loading(i))
	}
}

func TestAPlantedEpisodeIsFlaggedBeforeItsCrash(t *testing.T) {
	const crash = 300
	var lastMonth, lastQuarter float64
	for seed := range *markets {
		m := newMarket(seed, crash+10)
		m.crowdInto(seed, crash)
		months := m.measure(t, core.Crowding{}).Months
		after := slices.IndexFunc(months, func(r crowding.Reading) bool { return !r.Date.Before(m.dates[crash]) })
		if months[after-1].Crowded {
			lastMonth++
		}
		if slices.ContainsFunc(months[after-3:after], func(r crowding.Reading) bool { return r.Crowded }) {
			lastQuarter++
		}
	}
	t.Logf("of %d, %v are flagged in the last month, and %v in the last three", *markets, lastMonth, lastQuarter)
	rt.Near(t, "the share flagged at the last month end", lastMonth/float64(*markets), 1, 0.2)
	rt.Near(t, "the share flagged at one of the last three", lastQuarter/float64(*markets), 1, 0.03)
}

func TestCalmMarketsRaiseAlarmsOnlyByChance(t *testing.T) {
	var months, alarms, tests, findings float64
	for seed := range *markets {
		r := newMarket(100+seed, 520).measure(t, core.Crowding{})
		for _, month := range r.Months {
			if !math.IsNaN(month.Percentiles[crowding.Composite]) {
				months++
			}
			if month.Crowded {
				alarms++
			}
		}
		for _, c := range r.Correlations {
			if !math.IsNaN(c.Return.P) {
				tests++
			}
			if c.Return.P < 0.05 {
				findings++
			}
		}
	}
	t.Logf("alarms in %v of %v months; %v of %v correlations are significant", alarms, months, findings, tests)
	rt.Near(t, "the share of months with an alarm", alarms/months, 0.1, 0.02)
	rt.Near(t, "the share of significant correlations", findings/tests, 0.04, 0.035)
}

func TestNoIndicatorCountsAgainstCrowdingOrSwampsTheRest(t *testing.T) {
	m := newMarket(8, 260)
	m.crowdInto(8, 100)
	for _, month := range m.measure(t, core.Crowding{}).Months[12:] {
		for i, weight := range month.Weights {
			if weight < 0 || weight > 1 {
				t.Errorf("%s weighs %v on %v", crowding.Names[i], weight, month.Date)
			}
		}
	}
}

func TestLaterDataChangeNothingEarlier(t *testing.T) {
	const weeks, cut = 330, 300
	job := core.Crowding{Factor: []string{"x", "-bp"}, Predictors: []session.Choice{{Name: "gbdt"}, {Name: "lstm"}}}
	m, other := newMarket(1, weeks), newMarket(2, weeks)
	before := m.measure(t, job)
	for row := cut; row < weeks; row++ {
		m.returns.SetRow(row, other.returns.RawRowView(row))
		for name, column := range m.columns {
			column.SetRow(row, other.columns[name].RawRowView(row))
		}
	}
	after, err := run(t, m.panel(t), 3, job)
	rt.Check(t, err)
	same := slices.IndexFunc(before.Months, func(r crowding.Reading) bool { return !r.Date.Before(m.dates[cut]) })
	rt.Equal(t, "the earlier readings", shown(after.Months[:same]...), shown(before.Months[:same]...))
	rt.Equal(t, "all have weights", math.IsNaN(before.Months[same-1].Weights[crowding.Reversal4Years]), false)
	rt.Equal(t, "the next is the same", shown(after.Months[same])[0] == shown(before.Months[same])[0], false)
	for i, s := range crowding.Time([]*crowding.Result{before}).Strategies {
		n := slices.Index(s.Dates, m.dates[cut])
		rt.Equal(t, s.Name, crowding.Time([]*crowding.Result{after}).Strategies[i].Net[:n], s.Net[:n])
	}
	for i, c := range before.Direction.Calls {
		n := slices.Index(before.Direction.Dates, m.dates[cut]) + 1 // that week is called before it starts
		rt.Equal(t, c.Name, after.Direction.Calls[i].Long[:n], c.Long[:n])
	}
	m.dates, m.returns = m.dates[:cut], mat.DenseCopyOf(m.returns.Slice(0, cut, 0, assets))
	job.Predictors = nil
	rt.Equal(t, "the readings of cut data", shown(m.measure(t, job).Months...), shown(before.Months[:same]...))
}

func TestFlaggedAndNewAssetsAreLeftOut(t *testing.T) {
	const last = 59
	m := newMarket(3, last+1)
	for i := range assets {
		m.columns["bp"].Set(last, i, float64(i))
	}
	spread := func(job core.Crowding) float64 { return m.measure(t, job).Today.Values[crowding.SpreadBP] }
	rt.Equal(t, "the spread", spread(core.Crowding{}), 1.5-37.5)
	rt.Equal(t, "the spread when negated", spread(core.Crowding{Factor: []string{"-x"}}), 37.5-1.5)
	m.columns["is_st"].Set(last, 39, 1)
	rt.Equal(t, "the spread without the highest", spread(core.Crowding{}), 1.5-36.5)
	rt.Equal(t, "the spread with no flags", spread(core.Crowding{Exclude: []string{}}), 1.5-37.5)
	for row := range last - 15 {
		m.returns.Set(row, 0, math.NaN())
	}
	rt.Equal(t, "the spread without the lowest too", spread(core.Crowding{}), 2.5-36.5)
	rt.Equal(t, "the spread with no wait", spread(core.Crowding{MinListed: new(0)}), 1.5-36.5)
}

func TestAShortHistoryIsNamedAndTheRestIsUsed(t *testing.T) {
	r := newMarket(4, 70).measure(t, core.Crowding{Predictors: []session.Choice{{Name: "ols"}}})
	for _, want := range []string{"reversal_3y, as it takes 3 years", "reversal_4y"} {
		rt.Equal(t, want, strings.Contains(strings.Join(r.Lacking, "; "), want), true)
	}
	rt.Equal(t, "no composite", math.IsNaN(r.Today.Values[crowding.Composite]), false)
	r = newMarket(4, 8).measure(t, core.Crowding{Predictors: []session.Choice{{Name: "ols"}}})
	rt.Equal(t, "no timing", crowding.Time([]*crowding.Result{r}) == nil, true)
	rt.Equal(t, "the warnings", r.Warnings,
		[]string{"the direction is not forecast, as it takes 50 weeks and there are 0"})
}

func TestExposuresThatStopEarlyAreNamed(t *testing.T) {
	m := newMarket(4, 70)
	rt.Equal(t, "the warnings of whole data", m.measure(t, core.Crowding{}).Warnings, nil)
	panel, early := m.panel(t), data.Exposures{Name: "early", Columns: []string{"y"}}
	var values []float64
	for _, date := range m.dates[:22] {
		for i, asset := range panel.Assets {
			early.Dates, early.Assets = append(early.Dates, date), append(early.Assets, asset)
			values = append(values, loading(i))
		}
	}
	early.Values = mat.NewDense(len(values), 1, values)
	rt.Check(t, panel.AddExposures(early))
	r, err := run(t, panel, 1, core.Crowding{Factor: []string{"y"}})
	rt.Check(t, err)
	rt.Equal(t, "the warnings", r.Warnings,
		[]string{`"y" has no new rows after 2010-05-28, so later readings rest on old values`})
}

func TestMonthlyReturnsAndTheirTiming(t *testing.T) {
	m := newMarket(5, 70)
	for k := range m.dates {
		m.dates[k] = time.Date(2010, time.Month(k+2), 0, 0, 0, 0, 0, time.UTC)
	}
	factor := make([]float64, len(m.dates))
	for row := range factor {
		for i := range 4 {
			factor[row] += (math.Exp(m.returns.At(row, assets-1-i)) - math.Exp(m.returns.At(row, i))) / 4
		}
	}
	x, opposite := m.measure(t, core.Crowding{}), m.measure(t, core.Crowding{Factor: []string{"-x"}})
	rt.Equal(t, "what is lacking", x.Lacking, nil)
	rt.Near(t, "a correlation with the next return", x.Correlations[0].Return.Mean,
		stat.Correlation(crowding.Series(x.Months[:69], crowding.SpreadEP), factor[1:], nil), 1e-12)

	alone := crowding.Time([]*crowding.Result{x}).Strategies
	both := crowding.Time([]*crowding.Result{x, opposite}).Strategies
	for k, date := range both[0].Dates {
		row := slices.Index(m.dates, date)
		p, q := x.Months[row-1].Percentiles[crowding.Composite], opposite.Months[row-1].Percentiles[crowding.Composite]
		rt.Near(t, "equal weights", both[0].Gross[k], 0, 1e-15)
		rt.Near(t, "toward the crowded", both[1].Gross[k], (p-q)/(p+q)*factor[row], 1e-15)
		rt.Near(t, "away from the crowded", both[2].Gross[k], (q-p)/(2-p-q)*factor[row], 1e-15)
		rt.Near(t, "a single factor", alone[1].Gross[k], 2*p*factor[row], 1e-15)
	}
	rt.Near(t, "the cost of buying both legs", alone[0].Gross[0]-alone[0].Net[0], 0.002*(1+alone[0].Gross[0]), 1e-15)
}

func TestAPlantedDirectionIsLearnt(t *testing.T) {
	m, rng := newMarket(6, 260), rand.New(rand.NewPCG(6, 3))
	for row := range len(m.dates) - 1 {
		sign := float64(2*rng.IntN(2) - 1)
		for i := range assets {
			m.columns["ep"].Set(row, i, (0.05+0.01*sign)*loading(i)) // in its natural units
			m.returns.Set(row+1, i, m.returns.At(row+1, i)+0.03*sign*loading(i))
		}
	}
	predictors := []session.Choice{
		{Name: "gbdt"}, {Name: "ridge"}, {Name: "lstm", Options: map[string]any{"rate": 0.02}},
	}
	d := m.measure(t, core.Crowding{Predictors: predictors}).Direction
	rt.Near(t, "the accuracy of always being long", d.Calls[0].Accuracy, 0.5, 0.2)
	for _, c := range d.Calls[1:] {
		rt.Near(t, "the accuracy of "+c.Name, c.Accuracy, 1, 0.15)
	}
}

func TestBadSettingsAreBlamed(t *testing.T) {
	panel := newMarket(7, 20).panel(t)
	for want, job := range map[string]core.Crowding{
		"factor: no block or column":          {Factor: []string{"-y"}},
		"factor: must name":                   {Factor: []string{}},
		`factor: names "x" twice`:             {Factor: []string{"x", "-x"}},
		"book_to_price: must name one column": {Valuations: [3]string{1: "styles"}},
		"exclude: no block or column":         {Exclude: []string{"halted"}},
		"threshold: must be a fraction":       {Threshold: 90},
		"threshold: 0.99 can never be passed": {Threshold: 0.99},
		"min_history: must be":                {MinHistory: 40},
		"cost: must be a fraction":            {Cost: new(10.0)},
		"there is no predictor":               {Predictors: []session.Choice{{Name: "gbt"}}},
		"where x is other than 0":             {Exclude: []string{"x"}},
		"set quantiles lower":                 {Quantiles: 25},
	} {
		_, err := run(t, panel, 1, job)
		rt.Fails(t, err, want)
	}
}
