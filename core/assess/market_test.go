package assess_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/assess"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/screen"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/estimators/adaptive"
	rt "hyfa.dev/hyfa/internal/risktest"
)

var refitFlag = flag.Int("refit-every", 10, "the days between the refits of TestBreachesOnRealMarkets")

// With -v and -args -refit-every 1, this prints the table of docs/risk.md.
func TestBreachesOnRealMarkets(t *testing.T) {
	means := map[float64]float64{} // of the default's rates, by confidence
	for _, market := range []string{"csi300", "sp500"} {
		for k, losses := range standardLosses(t, market) {
			name := market + []string{" total", " active"}[k]
			for _, d := range []assess.Distribution{assess.Distribution(math.Inf(1)), 8, assess.DefaultDegrees, 4} {
				for _, l := range (assess.Tails{Distribution: d, Horizon: 1, Confidences: []float64{0.95, 0.99}}).Losses(1) {
					breaches, sum := 0.0, 0.0
					for _, loss := range losses {
						if loss > l.ValueAtRisk {
							breaches, sum = breaches+1, sum+loss
						}
					}
					rate, depth := breaches/float64(len(losses)), sum/breaches/l.ExpectedShortfall
					t.Logf("%s, %d days, %v at %v: %.2f%% breach, by %.2f times the shortfall",
						name, len(losses)/portfolios, d, l.Confidence, 100*rate, depth)
					if d == assess.DefaultDegrees {
						means[l.Confidence] += rate / 4
						rt.Near(t, name+": the depth of breaches", depth, 1, 0.25)
					}
				}
			}
		}
	}
	rt.Near(t, "the mean rate at 95%", means[0.95], 0.05, 0.005)
	rt.Near(t, "the mean rate at 99%", means[0.99], 0.01, 0.002)
}

const portfolios = 50

// standardLosses returns the daily losses of random portfolios of 40 stocks over adaptive's forecast volatility:
// in total, and against equal weights.
func standardLosses(t *testing.T, market string) (losses [2][]float64) {
	const history, names = 250, 40
	refitEvery := *refitFlag
	panel, err := data.Load(t.Context(), data.Spec{
		Returns: data.Returns{Source: rt.MarketData(t, market, "complete_log_returns.csv"), Kind: data.Log, Unscreened: true},
		Blocks:  []data.Block{{Name: "sector", Source: rt.MarketData(t, market, "sectors.csv"), Industries: true}},
	})
	rt.Check(t, err)
	library, err := session.NewLibrary(adaptive.New())
	rt.Check(t, err)
	end, m := len(panel.Dates), len(panel.Assets)
	s := backtest.Setup{
		Panel: panel, Tape: screen.Run(panel, end), Capabilities: adaptive.New().Info().Capabilities,
		Calendar: backtest.Calendar{First: history, End: end, RefitEvery: refitEvery}, Threads: func() int { return 1 },
	}
	s.View, err = panel.Columns(nil)
	rt.Check(t, err)
	s.Estimator, err = library.OpenEstimator(t.Context(), session.Choice{Name: "adaptive"})
	rt.Check(t, err)
	var refits []int
	for row := history; row < end; row += refitEvery {
		refits = append(refits, row)
	}
	returns, random := panel.Returns.Clone(), rand.New(rand.NewPCG(1, 0))
	panel.MakeSimple(returns.Data)
	_, err = backtest.Issue(t.Context(), s, refits, func(first int, issued *backtest.Issued) error {
		model := issued.Over(risk.FullSet(m).Candidates)
		for range portfolios {
			weights := make([]float64, m)
			for _, asset := range random.Perm(m)[:names] {
				weights[asset] = 1.0 / names
			}
			for k := range losses {
				volatility := math.Sqrt(model.Variance(weights))
				for row := first; row < min(first+refitEvery, end); row++ {
					losses[k] = append(losses[k], -floats.Dot(weights, returns.Row(row))/volatility)
				}
				floats.AddConst(-1/float64(m), weights)
			}
		}
		return nil
	})
	rt.Check(t, err)
	return losses
}
