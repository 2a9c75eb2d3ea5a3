package factortest

import (
	"math"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/rank"
)

// outcomes are the returns that all factors are held against. Rows count from the test's first period.
type outcomes struct {
	returns kernel.Matrix // NaN outside the universe, in a halt, and for a move across several periods
	orders  []rank.Order  // of each row of returns
	values  kernel.Matrix // of a unit in each asset, before each period and after the last
}

func newOutcomes(s *Setup, engine *kernel.Engine) outcomes {
	periods, assets := s.End-s.First, len(s.Panel.Assets)
	o := outcomes{kernel.NewMatrix(periods, assets), make([]rank.Order, periods), kernel.NewMatrix(periods+1, assets)}
	engine.Parallel(periods*assets*rank.Work, periods, func(t int) {
		period, returns := s.First+t, o.returns.Row(t)
		copy(returns, s.Market.Returns.Row(period))
		for _, asset := range s.Tape.Unscored(period) {
			returns[asset] = math.NaN()
		}
		for asset := range returns {
			if s.Panel.Absent.At(max(period-1, 0), asset) {
				returns[asset] = math.NaN()
			}
		}
		o.orders[t].Sort(returns)
	})
	for asset := range assets {
		o.values.Set(0, asset, 1)
	}
	for t := range periods {
		before, after := o.values.Row(t), o.values.Row(t+1)
		for asset, r := range s.Market.Returns.Row(s.First + t) {
			if after[asset] = before[asset]; !math.IsNaN(r) {
				after[asset] *= 1 + r
			}
		}
	}
	return o
}

// growth sets dst to each asset's growth over some periods from t, if it has a return in the first.
// One that stops trading keeps its last price, so that surviving is no condition of being counted.
func (o outcomes) growth(dst []float64, t, periods int) {
	before, after := o.values.Row(t), o.values.Row(t+periods)
	for asset, r := range o.returns.Row(t) {
		if dst[asset] = r; !math.IsNaN(r) {
			dst[asset] = after[asset] / before[asset]
		}
	}
}
