// Command plugin serves an estimator from outside hyfa: the sample covariance, shrunk towards its diagonal.
package main

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/plugins"
)

type shrunk struct {
	Shrinkage float64 `option:"shrinkage" min:"0" max:"1" help:"the share of each correlation to remove"`
}

func (*shrunk) Info() risk.Info {
	return risk.Info{Name: "shrunk", Help: "The sample covariance, shrunk towards its diagonal."}
}

func (e *shrunk) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	s := p.History.Moments(p.Kernel(), p.Memory)
	covariance := mat.NewSymDense(s.Size(), nil)
	for i := range s.Size() {
		covariance.SetSym(i, i, s.At(i, i))
		for j := range i {
			covariance.SetSym(i, j, (1-e.Shrinkage)*s.At(i, j))
		}
	}
	return risk.Fit{Model: &risk.Model{Covariance: covariance}}, ctx.Err()
}

func main() { plugins.Serve(&shrunk{Shrinkage: 0.3}) }
