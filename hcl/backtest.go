package hcl

import "hyfa.dev/hyfa/core/backtest"

func (d *decoder) backtest(b *block) {
	var schedule backtest.Schedule
	b.read([]setting{
		optional("from", &schedule.From, date),
		optional("to", &schedule.To, date),
		optional("warmup", &schedule.Warmup, pointerTo(whole(0))),
		optional("refit_every", &schedule.RefitEvery, whole(1)),
	})
	d.Study.Backtest = &schedule
}
