package trees_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"os"
	"os/exec"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
	"hyfa.dev/hyfa/predictors/gbdt"
	"hyfa.dev/hyfa/predictors/xgboost"
)

// textbook turns off all that is drawn or approximate, on up to 255 distinct values of a feature.
func textbook(options risk.Options) risk.Options {
	all := risk.Options{"target": "raw", "bins": 256, "row_share": 1, "feature_share": 1, "learning_rate": 0.3}
	maps.Copy(all, options)
	return all
}

func rowsOf(sections ...risk.CrossSection) (rows [][]float64, y []float64) {
	x, y := risk.Stack(sections)
	for i := range x.Rows {
		rows = append(rows, x.Row(i))
	}
	return rows, y
}

func wantClose(t *testing.T, got, want []float64, tolerance float64) {
	t.Helper()
	if miss := floats.Distance(got, want, math.Inf(1)); !(miss <= tolerance) || stat.StdDev(want, nil) < 1e-3 {
		t.Errorf("forecasts with a deviation of %g are missed by %g", stat.StdDev(want, nil), miss)
	}
}

// exhaustive boosts by trying every threshold, and evaluating the objective from its definition.
type exhaustive struct {
	x              [][]float64
	residuals      []float64
	depth, minLeaf int
	lambda, gamma  float64
}

func (e exhaustive) leaf(rows []int) (value, objective float64) {
	for _, i := range rows {
		value += e.residuals[i] / (float64(len(rows)) + e.lambda)
	}
	for _, i := range rows {
		objective += (e.residuals[i] - value) * (e.residuals[i] - value)
	}
	return value, objective + e.lambda*value*value + e.gamma
}

func (e exhaustive) tree(rows []int, depth int) func([]float64) float64 {
	value, least := e.leaf(rows)
	var sides [2][]int
	column, threshold := -1, 0.0
	for j := 0; j < len(e.x[0]) && depth < e.depth; j++ {
		var values []float64
		for _, row := range e.x {
			values = append(values, row[j])
		}
		slices.Sort(values)
		values = slices.Compact(values)
		for k := range len(values) - 1 {
			left := slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return e.x[i][j] > values[k] })
			right := slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return e.x[i][j] <= values[k] })
			_, a := e.leaf(left)
			if _, b := e.leaf(right); a+b < least-1e-14 && min(len(left), len(right)) >= e.minLeaf {
				least, column, threshold, sides = a+b, j, (values[k]+values[k+1])/2, [2][]int{left, right}
			}
		}
	}
	if column < 0 {
		return func([]float64) float64 { return value }
	}
	left, right := e.tree(sides[0], depth+1), e.tree(sides[1], depth+1)
	return func(x []float64) float64 {
		if x[column] > threshold {
			return right(x)
		}
		return left(x)
	}
}

func (e exhaustive) forecast(window []risk.CrossSection, query [][]float64, trees int, rate float64) []float64 {
	e.x, e.residuals = rowsOf(window...)
	mean := stat.Mean(e.residuals, nil)
	floats.AddConst(-mean, e.residuals)
	forecasts, rows := slices.Repeat([]float64{mean}, len(query)), make([]int, len(e.x))
	for i := range rows {
		rows[i] = i
	}
	for range trees {
		tree := e.tree(rows, 0)
		for i, x := range e.x {
			e.residuals[i] -= rate * tree(x)
		}
		for i, x := range query {
			forecasts[i] += rate * tree(x)
		}
	}
	return forecasts
}

func TestAgreesWithExhaustiveSearch(t *testing.T) {
	sections := market(4, 25, 5, 0.02, curved)
	sections[0].Returns[3] = math.NaN()
	for _, s := range sections {
		for i := range s.Assets {
			s.Values.Set(i, 1, math.Round(s.Values.At(i, 1))) // ties
		}
	}
	query, _ := rowsOf(sections[3])
	for _, e := range []exhaustive{
		{depth: 1, minLeaf: 1},
		{depth: 4, minLeaf: 3},
		{depth: 3, minLeaf: 1, lambda: 5},
		{depth: 4, minLeaf: 2, lambda: 1, gamma: 0.003},
	} {
		p, options := risk.Predictor(gbdt.New()), textbook(risk.Options{"trees": 4, "depth": e.depth, "min_leaf": e.minLeaf})
		if e.lambda > 0 {
			p, options["lambda"], options["gamma"] = xgboost.New(), e.lambda, e.gamma
		}
		got := forecast(t, train(t, p, options, risk.Training{Window: sections[:3]}), sections[3])
		wantClose(t, got, e.forecast(sections[:3], query, 4, 0.3), 1e-12)
	}
}

func TestPeerScikitLearn(t *testing.T) {
	sections := market(2, 250, 6, 0.02, curved)
	cases := []struct {
		ours      risk.Predictor
		options   risk.Options
		regressor string
		settings  map[string]any
		query     risk.CrossSection
		tolerance float64
	}{
		// It sets a threshold midway between the values of a node, and not of the window, so only the fit can agree.
		{
			gbdt.New(), risk.Options{"depth": 3, "min_leaf": 1},
			"GradientBoostingRegressor", map[string]any{"max_depth": 3, "n_estimators": 20}, sections[0], 1e-12,
		},
		{
			gbdt.New(), risk.Options{"depth": 9, "leaves": 10, "min_leaf": 7}, "GradientBoostingRegressor",
			map[string]any{"max_depth": 9, "max_leaf_nodes": 10, "min_samples_leaf": 7, "n_estimators": 20}, sections[0], 1e-12,
		},
		// Its gradients are in single precision.
		{
			xgboost.New(), risk.Options{"depth": 30, "leaves": 6, "min_leaf": 20, "lambda": 10}, "HistGradientBoostingRegressor",
			map[string]any{"max_leaf_nodes": 6, "l2_regularization": 10, "max_iter": 20}, sections[1], 1e-8,
		},
	}
	var requests bytes.Buffer
	x, y := rowsOf(sections[0])
	for _, c := range cases {
		query, _ := rowsOf(c.query)
		c.options["trees"], c.settings["learning_rate"] = 20, 0.3
		request := map[string]any{"regressor": c.regressor, "settings": c.settings, "x": x, "y": y, "query": query}
		rt.Check(t, json.NewEncoder(&requests).Encode(request))
	}

	python := cmp.Or(os.Getenv("HYFA_PYTHON"), "python3")
	command := exec.Command(python, "-B", "testdata/fit.py")
	command.Stdin, command.Stderr, command.Env = &requests, t.Output(), append(os.Environ(), "OMP_NUM_THREADS=1")
	printed, err := command.Output()
	if err != nil && exec.Command(python, "-c", "import sklearn").Run() != nil {
		t.Skip("HYFA_PYTHON or python3 must have scikit-learn")
	}
	rt.Check(t, err)
	replies := json.NewDecoder(bytes.NewReader(printed))
	for _, c := range cases {
		var want []float64
		rt.Check(t, replies.Decode(&want))
		trained := train(t, c.ours, textbook(c.options), risk.Training{Window: sections[:1]})
		wantClose(t, forecast(t, trained, c.query), want, c.tolerance)
	}
}
