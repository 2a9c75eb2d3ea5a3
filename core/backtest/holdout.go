package backtest

import (
	"cmp"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/rank"
	"hyfa.dev/hyfa/core/score"
)

// Span is how some models scored in a run of periods. Its slices have an element for each model.
type Span struct {
	From, To time.Time
	Periods  int
	Means    []float64 // of the log-likelihood
	Ranks    []int     // from 1; equals share the better rank
	Order    []int     // the models, best first, and equals as they were given

	logliks [][]float64
}

// NewSpan scores the periods from, …, to−1 of records that have finished.
func NewSpan(records []Record, from, to int) Span {
	s := Span{From: records[0].Periods[from].Date, To: records[0].Periods[to-1].Date, Periods: to - from}
	for i, r := range records {
		logliks := series(r.Periods[from:to], func(p *Period) float64 { return p.Loglik })
		s.logliks, s.Means = append(s.logliks, logliks), append(s.Means, score.MeanOf(logliks).Value)
		s.Order = append(s.Order, i)
	}
	slices.SortStableFunc(s.Order, func(a, b int) int { return cmp.Compare(s.Means[b], s.Means[a]) })
	s.Ranks = make([]int, len(records))
	for place, i := range s.Order {
		if s.Ranks[i] = place + 1; place > 0 && s.Means[i] == s.Means[s.Order[place-1]] {
			s.Ranks[i] = s.Ranks[s.Order[place-1]]
		}
	}
	return s
}

// Gap returns the mean difference, period by period, between a model and the average of two, which may be the same.
func (s Span) Gap(model, a, b int) score.Mean {
	differences := make([]float64, s.Periods)
	for t := range differences {
		differences[t] = s.logliks[model][t] - (s.logliks[a][t]+s.logliks[b][t])/2
	}
	return score.MeanOf(differences)
}

// Holdout tests a choice among models on periods that had no part in it.
type Holdout struct {
	Earlier, Later Span // the halves of the backtest; the later has the odd period
	Winner         int  // the best model of the earlier half

	// The winner in the later half, less that half's best model and its median one.
	// The best is known only in hindsight, so it tends to lead even if all are as good.
	AgainstBest, AgainstMedian score.Mean
	PValue                     float64 // of AgainstBest, allowing for the number of rivals
	RankCorrelation            float64 // Spearman's, of the models' scores in the two halves
}

// NewHoldout takes records that have finished, with at least two periods.
func NewHoldout(records []Record) Holdout {
	n, periods := len(records), len(records[0].Periods)
	h := Holdout{Earlier: NewSpan(records, 0, periods/2), Later: NewSpan(records, periods/2, periods)}
	h.Winner = h.Earlier.Order[0]
	later := h.Later.Order
	h.AgainstBest = h.Later.Gap(h.Winner, later[0], later[0])
	h.AgainstMedian = h.Later.Gap(h.Winner, later[(n-1)/2], later[n/2])
	h.PValue = min(1, float64(n-1)*h.AgainstBest.PValue())
	var before, after rank.Order
	before.Sort(h.Earlier.Means)
	after.Sort(h.Later.Means)
	h.RankCorrelation, _ = rank.Spearman(&before, &after)
	return h
}
