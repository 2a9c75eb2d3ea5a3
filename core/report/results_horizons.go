package report

import (
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/score"
)

type horizonJSON struct {
	Periods        int            `json:"periods"`
	Windows        int            `json:"windows"`
	LoglikPerAsset number         `json:"loglik_per_asset"`
	Portfolios     portfoliosJSON `json:"portfolios"`
}

// portfoliosJSON has the families that had any portfolio, by name.
type portfoliosJSON map[string]familyJSON

type familyJSON struct {
	Count                 int    `json:"count"`
	Bias                  number `json:"bias"`
	BiasStderr            number `json:"bias_stderr"`
	Vol                   number `json:"vol"`
	QLIKE                 number `json:"qlike"`
	QLIKEDifference       number `json:"qlike_difference"`
	QLIKEDifferenceStderr number `json:"qlike_difference_stderr"`
	Beyond95              number `json:"var95_exceedances"`
	Beyond99              number `json:"var99_exceedances"`
}

// newHorizonsJSON returns the horizons by name, and again the portfolios of the shortest.
func newHorizonsJSON(summaries []backtest.HorizonSummary) (horizons map[string]horizonJSON, shortest portfoliosJSON) {
	horizons, shortest = map[string]horizonJSON{}, portfoliosJSON{}
	for i, h := range summaries {
		portfolios := portfoliosJSON{}
		for family, s := range h.Families {
			if s.Count > 0 {
				portfolios[score.Family(family).String()] = familyJSON{
					Count: s.Count, Bias: number(s.Bias), BiasStderr: number(s.BiasStderr), Vol: number(s.Volatility),
					QLIKE: number(s.QLIKE), QLIKEDifference: number(s.QLIKEDifference),
					QLIKEDifferenceStderr: number(s.QLIKEDifferenceStderr),
					Beyond95:              number(s.Beyond95), Beyond99: number(s.Beyond99),
				}
			}
		}
		horizons[h.Name] = horizonJSON{h.Periods, h.Windows, number(h.LoglikPerAsset), portfolios}
		if i == 0 {
			shortest = portfolios
		}
	}
	return horizons, shortest
}
