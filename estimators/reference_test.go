package estimators_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/capm"
	"hyfa.dev/hyfa/estimators/crosssection"
	"hyfa.dev/hyfa/estimators/ledoitwolf"
	"hyfa.dev/hyfa/estimators/pca"
	"hyfa.dev/hyfa/estimators/sample"
	"hyfa.dev/hyfa/estimators/timeseries"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func dense(rows ...[]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

// testdata/generate.py wrote the figures.
func TestAgreesWithScikitLearnAndNumPy(t *testing.T) {
	var tables map[string]map[string][][]float64
	text, err := os.ReadFile("testdata/reference.json")
	rt.Check(t, err)
	rt.Check(t, json.Unmarshal(text, &tables))
	given := tables["data"]
	u := rt.Market{Returns: dense(given["returns"]...), Exposures: dense(given["exposures"]...)}.Update()
	u.Series = map[string][]float64{"index": given["series"][0], "hml": given["series"][1], "rf": given["series"][2]}
	u.Fields = map[string]kernel.Matrix{"value": kernel.FromGonum(dense(given["values"]...))}
	singles := u.Exposures[0].Candidates
	u.Exposures[0].Candidates = []risk.Candidate{singles[0], rt.Candidates(3)[0], singles[4]}
	p := risk.Problem{History: &risk.History{}, Memory: risk.Memory{Window: len(u.Dates)}, Set: risk.FullSet(3)}
	rt.Check(t, p.History.Apply(u))

	for _, e := range []risk.Estimator{
		sample.New(), ledoitwolf.New(), &pca.Estimator{Factors: 2},
		&capm.Estimator{Market: "index", RiskFree: "rf"},
		&timeseries.Estimator{Factors: []string{"index", "hml"}, RiskFree: "rf"},
		&crosssection.Estimator{MarketValue: "value"},
	} {
		t.Run(e.Info().Name, func(t *testing.T) {
			want := tables[e.Info().Name]
			rt.NearMatrix(t, "Ω", fit(t, e, p).Model.Dense(), dense(want["covariance"]...), 1e-9)
			explainer, explains := e.(risk.Explainer)
			if !explains {
				return
			}
			past, err := explainer.Explain(t.Context(), p)
			rt.Check(t, err)
			rt.NearMatrix(t, "the last residuals",
				dense(past.Residuals.Row(len(u.Dates)-1)), dense(want["last_residuals"]...), 1e-9)
			if want["alphas"] != nil {
				rt.NearMatrix(t, "the alphas", dense(past.Alphas), dense(want["alphas"][0]), 1e-9)
				rt.NearMatrix(t, "their t values", dense(past.AlphaTs), dense(want["alphas"][1]), 1e-9)
			}
		})
	}
}

func TestPrincipalComponentsOfTheCSI300(t *testing.T) {
	source := rt.MarketData(t, "csi300", "complete_log_returns.csv")
	returns := data.Returns{Source: source, Kind: data.Log, Unscreened: true}
	panel, err := data.Load(t.Context(), data.Spec{Returns: returns})
	rt.Check(t, err)
	p := risk.Problem{History: &risk.History{}}
	rt.Check(t, p.History.Apply(risk.Update{Assets: panel.Assets, Dates: panel.Dates, Returns: panel.Returns}))
	loglik, err := factor.InSample(p, fit(t, &pca.Estimator{Factors: 15}, p).Model)
	rt.Check(t, err)
	rt.Near(t, "ℓ, against NumPy's", loglik, 723.7214, 1e-4)
}
