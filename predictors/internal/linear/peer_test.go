package linear_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

type peerCase struct {
	model
	X, Present [][]float64
	Y          []float64

	name string
	ours []float64
}

func newPeerCase(t *testing.T, name string, m model, p panel) peerCase {
	rows := func(m kernel.Matrix) (all [][]float64) {
		for i := range m.Rows {
			all = append(all, m.Row(i))
		}
		return all
	}
	x, y := risk.Stack(p.window())
	return peerCase{m, rows(x), rows(p.present()), y, fmt.Sprint(name, m), forecast(t, m.train(t, p), p.present())}
}

func fromScikitLearn(t *testing.T, cases []peerCase) (forecasts [][]float64) {
	request, err := json.Marshal(cases)
	rt.Check(t, err)
	python := cmp.Or(os.Getenv("HYFA_PYTHON"), "python3")
	command := exec.Command(python, "-B", "testdata/sklearn_forecasts.py")
	command.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	command.Stdin, command.Stderr = bytes.NewReader(request), t.Output()
	reply, err := command.Output()
	if err != nil && exec.Command(python, "-c", "import sklearn").Run() != nil {
		t.Skip("HYFA_PYTHON or python3 must have scikit-learn")
	}
	rt.Check(t, err)
	rt.Check(t, json.Unmarshal(reply, &forecasts))
	return forecasts
}

func TestPeerForecastsAreScikitLearns(t *testing.T) {
	var cases []peerCase
	for name, p := range map[string]panel{
		"full rank":                draw(1, 14, 30, 19, nil),
		"collinear":                draw(2, 4, 60, 10, collinear),
		"fewer rows than features": draw(3, 2, 5, 14, nil),
		"far from 0":               draw(4, 3, 50, 3, func(row []float64, _ int) { row[0], row[1] = row[0]+3, row[1]/100 }),
	} {
		for _, m := range []model{
			{Name: "ols"}, {Name: "combination"},
			{"ridge", risk.Options{"alpha": 0.005}}, {"ridge", risk.Options{"alpha": 100}},
			{"lasso", risk.Options{"alpha": 5e-4}}, {"lasso", risk.Options{"alpha": 0.01}},
			{"elastic_net", risk.Options{"alpha": 0.001, "l1_ratio": 0.3}},
			{"elastic_net", risk.Options{"alpha": 0.1, "l1_ratio": 0.02}},
			{"pls", risk.Options{"components": 1}}, {"pls", risk.Options{"components": 3}},
			{"svr", risk.Options{"c": 1e-4, "epsilon": 0}}, {"svr", risk.Options{"c": 0.01, "epsilon": 0.02}},
		} {
			cases = append(cases, newPeerCase(t, name, m, p))
		}
	}
	p := draw(5, 3, 100, 3, nil)
	for _, s := range p {
		for i := range s.Returns {
			s.Returns[i] += 0.1 * s.Values.At(i, 0) * s.Values.At(i, 1)
		}
	}
	rbf := model{"svr", risk.Options{"kernel": "rbf", "c": 0.05, "epsilon": 0.01, "gamma": 0.1, "random_features": 256}}
	exact := len(cases)
	cases = append(cases, newPeerCase(t, "curved", rbf, p))

	theirs := fromScikitLearn(t, cases)
	for k, c := range cases[:exact] {
		tolerance := 1e-9
		if c.Name == "svr" {
			tolerance = 1e-6
		}
		nearAll(t, c.name, c.ours, theirs[k], tolerance)
	}
	miss := floats.Distance(cases[exact].ours, theirs[exact], 2) / math.Sqrt(float64(len(theirs[exact])))
	rt.Near(t, "the miss of random features, as a share of the spread", miss/stat.StdDev(theirs[exact], nil), 0, 0.15)
}
