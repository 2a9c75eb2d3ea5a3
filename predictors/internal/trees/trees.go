// Package trees boosts regression trees on histograms. It minimises
//
//	Σ (y − f(x))² + Lambda · Σ leaf² + Gamma · leaves
//
// a tree at a time. With no penalty, that is the gradient boosting of Friedman (2001). With one, it is the Newton
// boosting of Chen and Guestrin (2016), whose second-order expansion is exact for this loss.
package trees

import (
	"context"
	"errors"
	"math"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/predictors/internal/target"
)

// Options is embedded in a predictor.
type Options struct {
	target.Options
	Trees        int     `option:"trees" min:"1" max:"100000" help:"the number of trees; with validation, the most"`
	LearningRate float64 `option:"learning_rate" min:"0.0001" max:"1" help:"the share of each tree that is kept"`
	Depth        int     `option:"depth" min:"1" help:"the most splits on the way to a leaf"`
	Leaves       int     `option:"leaves" min:"2" max:"256" help:"the most leaves of a tree; the best splits come first"`
	MinLeaf      *int    `option:"min_leaf" min:"1" help:"the fewest rows in a leaf; by default, about 5% of a tree's"`
	Bins         int     `option:"bins" min:"2" max:"256" help:"the most intervals that a feature is cut into"`
	CommonRange  bool    `option:"common_range" help:"split a feature only within the range that dates have in common"`
	RowShare     float64 `option:"row_share" min:"0.01" max:"1" help:"the share of the rows drawn for each tree"`
	FeatureShare float64 `option:"feature_share" min:"0.01" max:"1" help:"the share of the features drawn for each tree"`
	Validation   float64 `option:"validation" min:"0" max:"0.9" help:"the share of dates, the last, that choose trees"`
}

// Defaults returns options that suit the weak signal in returns.
func Defaults() Options {
	return Options{
		Target: target.Rank,
		Trees:  100, LearningRate: 0.05, Depth: 3, Leaves: 32, Bins: 32, CommonRange: true,
		RowShare: 0.5, FeatureShare: 0.5,
	}
}

// Penalty is the price of a tree's complexity, in the units of the target's squared error.
type Penalty struct {
	Lambda float64 `option:"lambda" min:"0" max:"1e12" help:"the penalty on each leaf's squared value"`
	Gamma  float64 `option:"gamma" min:"0" help:"the penalty on each leaf: the least that a split must gain"`
}

// Boost trains a forest.
func (o Options) Boost(ctx context.Context, t risk.Training, penalty Penalty) (risk.Trained, error) {
	window, units := o.Apply(t.Window)
	seen := observe(window)
	if len(seen.y) == 0 {
		return risk.Trained{}, errors.New("the window has no returns to learn from")
	}
	engine := t.Kernel()
	features, err := o.cut(ctx, engine, seen)
	if err != nil {
		return risk.Trained{}, err
	}
	b := booster{Options: o, Penalty: penalty, engine: engine, features: features, y: seen.y, seed: t.Seed}

	var trained risk.Trained
	if o.Validation > 0 {
		if earlier, later := target.Split(window, o.Validation); len(later) == 0 {
			trained.Warnings = []string{"validation needs two dates with returns, so all the trees are kept"}
		} else if b.Trees, err = b.chooseTrees(ctx, target.Known(earlier...)); err != nil {
			return risk.Trained{}, err
		}
		trained.Chosen = map[string]float64{"trees": float64(b.Trees)}
	}
	f, err := b.fit(ctx)
	if err != nil {
		return risk.Trained{}, err
	}
	if len(f.trees) == 0 {
		trained.Warnings = append(trained.Warnings, "no tree found a split, so every asset has the same forecast")
	}
	f.units, trained.Forecaster = units, f
	return trained, nil
}

// observations is what risk.Stack returns, without a copy of the features.
type observations struct {
	x     [][]float64
	y     []float64
	dates [][][]float64 // the parts of x
}

func observe(window []risk.CrossSection) observations {
	rows := target.Known(window...)
	o := observations{x: make([][]float64, 0, rows), y: make([]float64, 0, rows)}
	for _, s := range window {
		first := len(o.x)
		for i, r := range s.Returns {
			if !math.IsNaN(r) {
				o.x, o.y = append(o.x, s.Values.Row(i)), append(o.y, r)
			}
		}
		o.dates = append(o.dates, o.x[first:])
	}
	return o
}

// one compiles to no branch, which matters where a row goes either way at random.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
