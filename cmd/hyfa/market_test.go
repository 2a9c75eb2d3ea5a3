package main

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func csi300(t *testing.T) string {
	t.Helper()
	if os.Getenv("HYFA_DATA") == "" {
		t.Skip("HYFA_DATA does not name a folder of market data")
	}
	dir, err := filepath.Abs(filepath.Join(os.Getenv("HYFA_DATA"), "csi300"))
	rt.Check(t, err)
	return dir
}

// readMatrix reads a table with labels in its first row and column.
func readMatrix(t *testing.T, path ...string) *mat.Dense {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(readFile(t, path...))).ReadAll()
	rt.Check(t, err)
	m := mat.NewDense(len(rows)-1, len(rows[0])-1, nil)
	m.Apply(func(i, j int, _ float64) float64 {
		value, err := strconv.ParseFloat(rows[i+1][j+1], 64)
		rt.Check(t, err)
		return value
	}, m)
	return m
}

// The maxima come from an independent NumPy implementation, with 12 starts for each. The best comes first.
func TestFitsReachKnownMaximaOnCSI300(t *testing.T) {
	dir := csi300(t)
	s := rt.Moments(readMatrix(t, dir, "complete_log_returns.csv"), risk.Memory{HalfLife: 200})
	five, fifteen := []float64{705.0504, 705.0285}, []float64{727.9409, 727.8173, 727.7032}
	for model, maxima := range map[string][]float64{
		"fa[5]": five, "ffa[5]": five, "fa[15]": fifteen, "ffa[15]": fifteen,
		"hfa[15]": {712.5505}, "hfa[10]": {690.5027}, "em": {712.5505}, "ols": {689.2444},
	} {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			out := runHyfa(t, "fit", "testdata/csi300_fit.hcl", "--var", "data="+dir, "--model", model)
			got := readJSON[struct{ Loglik float64 }](t, out, "model.json").Loglik
			reached := slices.ContainsFunc(maxima, func(known float64) bool { return math.Abs(got-known) <= 0.01 })
			if !reached && (got < maxima[0] || model == "ols") {
				t.Errorf("ℓ is %v, want one of %v", got, maxima)
			}
			b, specific := readMatrix(t, out, "exposures.csv"), readMatrix(t, out, "specific_variance.csv").RawMatrix()
			common := rt.Mul(b, readMatrix(t, out, "factor_covariance.csv"), b.T())
			omega := rt.Plus(common, 1, mat.NewDiagDense(specific.Rows, specific.Data))
			rt.Near(t, "ℓ of the exported tables", rt.Loglik(omega, s), got, 1e-7)
		})
	}
}

func TestWalkForwardOnCSI300(t *testing.T) {
	t.Parallel()
	out := runHyfa(t, "run", "testdata/csi300_walk.hcl", "--var", "data="+csi300(t))
	models := readJSON[summaryFile](t, out, "summary.json").Models
	ffa := models["ffa"].MeanLoglik
	rt.Equal(t, "the days", models["ffa"].Days, 200)
	rt.Near(t, "ffa", ffa, 720.2, 0.2)
	rt.Near(t, "greedy hfa against ffa", models["greedy"].MeanLoglik-ffa, -0.7, 1)
	rt.Near(t, "ols against ffa", models["ols"].MeanLoglik-ffa, -26.1, 1)
}
