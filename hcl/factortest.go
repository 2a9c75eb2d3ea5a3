package hcl

import (
	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/factortest"
	"hyfa.dev/hyfa/core/signals"
)

func (d *decoder) factorTest(b *block) {
	job := core.FactorTest{Name: b.label}
	b.read([]setting{
		optional("exposures", &job.Exposures, listOf(identifier)),
		optional("except", &job.Except, listOf(identifier)),
		optional("from", &job.From, date),
		optional("to", &job.To, date),
		optional("quantiles", &job.Quantiles, whole(2)),
		optional("rebalance_every", &job.Rebalance, periodsOrCalendar),
		optional("cost", &job.Cost, number),
		optional("market_value", &job.MarketValue, identifier),
		optional("horizons", &job.Horizons, listOf(whole(1))),
		optional("alpha_against", &job.AlphaAgainst, listOf(identifier)),
		optional("double_sort", &job.DoubleSort, listOf(identifier)),
		optional("lags", &job.Lags, pointerTo(whole(0))),
		optional("tried", &job.Tried, whole(1)),
	})
	d.Study.Jobs = append(d.Study.Jobs, job)
}

func periodsOrCalendar(value cty.Value) (s factortest.Schedule, err error) {
	switch {
	case is(value, cty.Number):
		s.Periods, err = whole(1)(value)
	case is(value, cty.String):
		s.Calendar, err = oneOf(signals.EveryWeek, signals.EveryMonth, signals.EveryQuarter, signals.EveryYear)(value)
	default:
		err = mismatch(`a number of periods, or text such as "month"`, value)
	}
	return s, err
}
