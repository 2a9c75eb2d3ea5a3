// This program serves an estimator to hyfa.
package main

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/plugins"
)

// A study sets the tagged fields as options. These values are their defaults.
var defaults = &estimator{Shrinkage: 0.3}

type estimator struct {
	Shrinkage float64 `option:"shrinkage" min:"0.01" max:"1" help:"the share of each correlation to remove"`
}

func (*estimator) Info() risk.Info {
	return risk.Info{Name: "shrunk", Help: "The sample covariance, shrunk towards its diagonal."}
}

func (e *estimator) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	s := p.Moments() // weighted by the model's half_life or window
	covariance := mat.NewSymDense(s.SymmetricDim(), nil)
	covariance.ScaleSym(1-e.Shrinkage, s)
	for i := range s.SymmetricDim() {
		covariance.SetSym(i, i, s.At(i, i))
	}
	return risk.Fit{Model: &risk.Model{Covariance: covariance}}, ctx.Err()
}

func main() { plugins.Serve(defaults) }
