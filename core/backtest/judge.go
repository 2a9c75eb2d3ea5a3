package backtest

import (
	"time"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/score"
)

// trial is a forecast, the industries as known when it was made, and the returns that followed.
type trial struct {
	marginals  *marginals
	industries []int
	outcome
	date time.Time
}

// judge scores a model's forecasts at every horizon.
type judge struct {
	engine *kernel.Engine
	draws  *score.Draws
	scorer *score.Scorer
	longer []*window
	held   holdings
}

func newJudge(e *kernel.Engine, periodsPerYear float64) judge {
	j := judge{engine: e, draws: &score.Draws{}}
	j.scorer = score.NewScorer(e, j.draws)
	for _, horizon := range Horizons(periodsPerYear)[1:] {
		j.longer = append(j.longer, &window{Horizon: horizon, scorer: score.NewScorer(e, j.draws)})
	}
	return j
}

// score takes every row in turn, even one with no returns, for which it gives the zero Period.
func (j *judge) score(t trial) (Period, error) {
	period, minVarWeights, err := j.try(j.scorer, t)
	if err != nil {
		return Period{}, err
	}
	if period.Assets > 0 {
		period.Turnover = j.held.trade(t.columns, minVarWeights)
	}
	for _, w := range j.longer {
		if !w.add(t) {
			continue
		}
		whole, _, err := j.try(w.scorer, w.trial)
		if err != nil {
			return Period{}, err
		}
		if whole.Assets > 0 {
			w.Scores = append(w.Scores, whole)
		}
	}
	return period, nil
}

func (j *judge) try(scorer *score.Scorer, t trial) (_ Period, minVarWeights []float64, _ error) {
	if len(t.columns) == 0 {
		return Period{}, nil, nil
	}
	m, err := t.marginals.of(j.engine, t.columns)
	if err != nil {
		return Period{}, nil, err
	}
	r := scorer.Score(m.Gaussian, score.Outcome{Columns: t.columns, Returns: t.returns, Industries: t.industries})
	return Period{
		Date: t.date, Loglik: r.Loglik, Assets: len(t.columns), Tallies: r.Tallies, Explanation: r.Explanation,
		MinVarReturn: r.MinVarReturn, MinVarVolatility: r.MinVarVolatility,
	}, r.MinVarWeights, nil
}

func (j *judge) windows() []Windows {
	all := make([]Windows, len(j.longer))
	for i, w := range j.longer {
		all[i] = w.Windows
	}
	return all
}
