package factortest

import (
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/rank"
)

// sorter runs a factor's quantile portfolios in one weighting.
type sorter struct{ book }

func (s *sorter) rebalance(quantiles []rank.Group) {
	if s.aim(quantiles) {
		s.trade()
	}
}

func (s *sorter) hold() {
	for _, account := range s.accounts {
		if s.open {
			account.Hold(s.w.period)
		}
	}
}

func (s *sorter) finish() Sort {
	w, sort := s.w, Sort{Weighting: s.weighting}
	periods := len(s.accounts[0].Ledger().Dates)
	condense := func(l portfolio.Ledger) Portfolio {
		l.Dates = w.Panel.Dates[w.End-periods : w.End] // shared, as they are half of a ledger's size
		return Portfolio{l, w.estimate(l.Gross), w.estimate(l.Net)}
	}
	market, excess := make([]float64, periods), make([]float64, periods)
	for _, account := range s.accounts {
		sort.Quantiles = append(sort.Quantiles, condense(account.Ledger()))
		for t, r := range account.Ledger().Gross {
			market[t] += r / float64(len(s.accounts))
		}
	}
	for _, q := range sort.Quantiles {
		for t, r := range q.Gross {
			excess[t] = r - market[t]
		}
		sort.Excess = append(sort.Excess, w.estimate(excess))
	}
	sort.LongShort = condense(longShort(sort.Quantiles[len(sort.Quantiles)-1].Ledger, sort.Quantiles[0].Ledger))
	var benchmarks [][]float64
	for _, benchmark := range w.Benchmarks {
		benchmarks = append(benchmarks, benchmark.Returns[w.End-periods:w.End])
	}
	if benchmarks == nil {
		benchmarks = [][]float64{market}
	}
	sort.Alpha, sort.Betas = w.alpha(sort.LongShort.Gross, benchmarks)
	return sort
}

// longShort earns the difference of two ledgers' returns, and pays the costs of both.
func longShort(long, short portfolio.Ledger) portfolio.Ledger {
	l := portfolio.Ledger{PeriodsPerYear: long.PeriodsPerYear}
	for t := range long.Gross {
		gross := long.Gross[t] - short.Gross[t]
		l.Gross, l.Turnover = append(l.Gross, gross), append(l.Turnover, long.Turnover[t]+short.Turnover[t])
		l.Net = append(l.Net, gross-(long.Gross[t]-long.Net[t])-(short.Gross[t]-short.Net[t]))
	}
	return l
}
