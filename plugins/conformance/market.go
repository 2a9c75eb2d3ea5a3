package conformance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// The size of the market on which most checks run.
const usualAssets, usualPeriods = 30, 240

// memory is that of every fit.
var memory = risk.Memory{HalfLife: risk.DefaultHalfLife}

// offered returns the exposures of every market: two styles, and an industries block that spans the market factor.
func offered() []risk.Candidate {
	return []risk.Candidate{
		{Name: "size", Columns: []string{"size"}},
		{Name: "value", Columns: []string{"value"}},
		{Name: "sector", Columns: []string{"energy", "finance", "health"}},
	}
}

// The factors that drive a market, in order.
const styles, industries, hidden = 2, 3, 3

// market is simulated daily returns, with all else that an estimator declares.
type market struct {
	needs      risk.Capabilities
	assets     []string
	returns    kernel.Matrix
	spans      []risk.Cell
	candidates []risk.Candidate // nil if the estimator gets no exposures
	exposures  kernel.Matrix
	sizes      kernel.Matrix // one row, which fills every field
	index      []float64     // every series
}

// draw returns a Gaussian market with volatilities of about 2% a period.
func (t *trial) draw(assets, periods int) market {
	random := rand.New(rand.NewPCG(t.Seed, 0))
	m := market{
		needs: t.component.Needs(t.Choice.Options), returns: kernel.NewMatrix(periods, assets),
		sizes: kernel.NewMatrix(1, assets), index: make([]float64, periods),
	}
	if m.needs.Exposures {
		m.candidates = offered()
	}
	loadings, noise := kernel.NewMatrix(styles+industries+hidden, assets), make([]float64, assets)
	for i := range assets {
		m.assets = append(m.assets, fmt.Sprintf("A%03d", i))
		for k := range loadings.Rows {
			if k < styles || k >= styles+industries {
				loadings.Set(k, i, random.NormFloat64())
			}
		}
		loadings.Set(styles+i%industries, i, 1)
		m.sizes.Set(0, i, 1e9*math.Exp(loadings.At(0, i)))
		noise[i] = 0.01 * (1 + random.Float64())
	}
	m.exposures = loadings.Slice(0, styles+industries)
	for period := range periods {
		row := m.returns.Row(period)
		m.index[period] = 0.008 * random.NormFloat64()
		for i := range row {
			row[i] = m.index[period] + noise[i]*random.NormFloat64()
		}
		for k := range loadings.Rows {
			floats.AddScaled(row, 0.005*random.NormFloat64(), loadings.Row(k))
		}
	}
	return m
}

// usualMarket returns a market that the estimator takes, which is a larger one if its options need that.
func (t *trial) usualMarket() (m market, err error) {
	for _, times := range []int{1, 4, 12} {
		m = t.draw(times*usualAssets, times*usualPeriods)
		if err = t.plan(m.shape()); !refused(err) {
			break
		}
	}
	return m, during(err, "on %v", m)
}

func (m market) String() string {
	return fmt.Sprintf("%d assets and %d periods", m.returns.Cols, m.returns.Rows)
}

func (m market) shape() risk.Shape {
	return risk.Shape{Assets: m.returns.Cols, Periods: m.returns.Rows, Candidates: m.candidates}
}

func (m market) fullSet() risk.Set { return risk.FullSet(len(m.candidates)) }

// of returns the market of the given assets, in that order.
func (m market) of(assets []int) market {
	for _, table := range []*kernel.Matrix{&m.returns, &m.exposures, &m.sizes} {
		gathered := kernel.NewMatrix(table.Rows, len(assets))
		gathered.Gather(*table, assets)
		*table = gathered
	}
	names := m.assets
	m.assets = nil
	for _, asset := range assets {
		m.assets = append(m.assets, names[asset])
	}
	return m
}

// times returns the market in other units. Series are taken for returns, and fields are not.
func (m market) times(scale float64) market {
	m.returns = m.returns.Clone()
	floats.Scale(scale, m.returns.Data)
	m.index = floats.ScaleTo(make([]float64, len(m.index)), scale, m.index)
	return m
}

// variance returns an asset's weighted mean square.
func (m market) variance(asset int) float64 {
	weights, sum := memory.Weights(m.returns.Rows), 0.0
	for period, weight := range weights {
		sum += weight * m.returns.At(period, asset) * m.returns.At(period, asset)
	}
	return sum / floats.Sum(weights)
}

// update returns a copy of the periods from, …, to−1, which an estimator cannot spoil for the next session.
func (m market) update(from, to int) risk.Update {
	u := risk.Update{
		Returns: m.returns.Slice(from, to).Clone(),
		Fields:  map[string]kernel.Matrix{}, Series: map[string][]float64{},
	}
	if from == 0 {
		u.Assets = append(u.Assets, m.assets...)
	}
	for period := from; period < to; period++ {
		date := time.Date(2020, time.January, 1+period, 0, 0, 0, 0, time.UTC)
		u.Dates = append(u.Dates, date)
		if m.candidates != nil && (m.needs.PastExposures || period == to-1) {
			u.Exposures = append(u.Exposures, &risk.Exposures{Date: date, Candidates: offered(), Values: m.exposures.Clone()})
		}
	}
	for _, cell := range m.spans {
		if from <= cell.Period && cell.Period < to {
			u.Cells = append(u.Cells, cell)
		}
	}
	for _, name := range m.needs.Fields {
		u.Fields[name] = kernel.NewMatrix(to-from, len(m.assets))
		for row := range to - from {
			copy(u.Fields[name].Row(row), m.sizes.Row(0))
		}
	}
	for _, name := range m.needs.Series {
		u.Series[name] = append(u.Series[name], m.index[from:to]...)
	}
	return u
}

func (m market) whole() risk.Update { return m.update(0, m.returns.Rows) }
