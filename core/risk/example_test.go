package risk_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
)

// Diagonal is a whole estimator, with one option.
type Diagonal struct {
	Margin float64 `option:"margin" min:"0" help:"the share by which each variance is raised"`
}

func (*Diagonal) Info() risk.Info { return risk.Info{Name: "diagonal"} }

func (d *Diagonal) Fit(_ context.Context, p risk.Problem) (risk.Fit, error) {
	s, model := p.Moments(), &risk.Model{}
	for i := range p.History.Assets() {
		model.Specific = append(model.Specific, (1+d.Margin)*s.At(i, i))
	}
	return risk.Fit{Model: model}, nil
}

// A study's options are checked against the tags of an estimator's fields.
func ExampleConfigure() {
	estimator, err := risk.Configure(&Diagonal{Margin: 0.1}, risk.Options{"margin": 0.5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(estimator.Margin)
	_, err = risk.Configure(estimator, risk.Options{"margin": -1})
	fmt.Println(err)
	// Output:
	// 0.5
	// margin: must be at least 0, not -1
}

func ExampleModel_Variance() {
	model := risk.Model{
		Factors:          []string{"market"},
		Exposures:        mat.NewDense(2, 1, []float64{1, 1}),
		FactorCovariance: mat.NewSymDense(1, []float64{4}),
		Specific:         []float64{1, 1},
	}
	fmt.Println("long:", model.Variance([]float64{0.5, 0.5}), "hedged:", model.Variance([]float64{0.5, -0.5}))
	// Output: long: 4.5 hedged: 0.5
}
