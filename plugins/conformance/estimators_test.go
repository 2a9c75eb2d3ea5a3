package conformance_test

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/ols"
)

// flawed is a sound diagonal estimator, but for the one flaw that its option names.
type flawed struct {
	Flaw    string `option:"flaw"`
	Lock    string `option:"lock"`
	Factors int    `option:"factors" min:"0"`

	scratch *atomic.Int64 // outlives a fit, as a field or a global may
}

func newFlawed() *flawed { return &flawed{Factors: 1, scratch: new(atomic.Int64)} }

func (*flawed) Info() risk.Info {
	return risk.Info{Name: "flawed", Gaps: true}
}

func (e *flawed) Plan(shape risk.Shape) (risk.Plan, error) {
	switch {
	case e.Flaw == "refuses all":
		return risk.Plan{}, errors.New("never")
	case e.Flaw == "plan panics" && shape.Assets == 1:
		panic("no pairs")
	case e.Flaw == "plan exits" && shape.Assets == 1:
		os.Exit(3)
	case e.Factors >= shape.Assets:
		return risk.Plan{}, risk.OptionErrorf("factors", "too many")
	}
	return risk.Plan{}, nil
}

func (e *flawed) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	if e.Flaw == "slow" && e.scratch.Add(1) == 1 {
		<-ctx.Done()
		return risk.Fit{}, ctx.Err()
	}
	rows, weights := p.History.Weighted(p.Memory)
	fit := risk.Fit{Model: &risk.Model{Specific: make([]float64, rows.Cols)}, State: risk.State{1, byte(rows.Cols)}}
	for i := range rows.Cols {
		var sum, seen float64
		for t, weight := range weights {
			if y := rows.At(t, i); !math.IsNaN(y) {
				sum, seen = sum+weight*y*y, seen+weight
			} else if e.Flaw == "gaps as zeros" {
				seen += weight
			}
		}
		fit.Model.Specific[i] = sum / seen
	}
	if flaw := estimatorFlaws[e.Flaw]; flaw != nil {
		return fit, flaw(e, p, &fit)
	}
	return fit, nil
}

var estimatorFlaws = map[string]func(*flawed, risk.Problem, *risk.Fit) error{
	"sample covariance": func(_ *flawed, p risk.Problem, fit *risk.Fit) error {
		fit.Model = &risk.Model{Covariance: sampleCovariance(p, 0)}
		return nil
	},
	"token ridge": func(_ *flawed, p risk.Problem, fit *risk.Fit) error {
		fit.Model = &risk.Model{Covariance: sampleCovariance(p, 1e-15)}
		return nil
	},
	"annualised": func(_ *flawed, _ risk.Problem, fit *risk.Fit) error {
		floats.Scale(252, fit.Model.Specific)
		return nil
	},
	"counts its fits": func(e *flawed, _ risk.Problem, fit *risk.Fit) error {
		fit.Model.Specific[0] *= 1 + 1e-12*float64(e.scratch.Add(1))
		return nil
	},
	"seeded by its process": func(_ *flawed, _ risk.Problem, fit *risk.Fit) error {
		fit.Model.Specific[0] *= 1 + 1e-12*float64(os.Getpid())
		return nil
	},
	"sums by thread": func(_ *flawed, p risk.Problem, fit *risk.Fit) error {
		fit.Model.Specific[0] *= 1 + 1e-15*float64(p.Kernel().Threads())
		return nil
	},
	"shares scratch": func(e *flawed, _ risk.Problem, fit *risk.Fit) error {
		e.scratch.Add(1)
		defer e.scratch.Add(-1)
		time.Sleep(100 * time.Millisecond)
		fit.Model.Specific[0] *= float64(e.scratch.Load())
		return nil
	},
	"state names its process": func(_ *flawed, _ risk.Problem, fit *risk.Fit) error {
		fit.State = append(fit.State, byte(os.Getpid()), byte(os.Getpid()>>8))
		return nil
	},
	"scales the rows in place": func(_ *flawed, p risk.Problem, _ *risk.Fit) error {
		floats.Scale(2, p.History.Returns().Row(0))
		return nil
	},
	"reuses its start": func(_ *flawed, p risk.Problem, fit *risk.Fit) error {
		if p.Start != nil {
			p.Start[0]++
			fit.State = slices.Clone(p.Start)
		}
		return nil
	},
	"expects no new assets": func(_ *flawed, p risk.Problem, fit *risk.Fit) error {
		if p.Start != nil && p.Start[1] != fit.State[1] {
			return errors.New("shapes differ")
		}
		return nil
	},
	"state points into memory": func(e *flawed, p risk.Problem, _ *risk.Fit) error {
		if e.scratch.Add(1) == 1 && p.Start != nil {
			return errors.New("no such entry")
		}
		return nil
	},
	"favours the first asset": func(_ *flawed, _ risk.Problem, fit *risk.Fit) error {
		floats.AddConst(fit.Model.Specific[0], fit.Model.Specific[:1])
		return nil
	},
	"absolute ridge": func(_ *flawed, _ risk.Problem, fit *risk.Fit) error {
		floats.AddConst(1e-6, fit.Model.Specific)
		return nil
	},
	"drops assets beside gaps": func(_ *flawed, p risk.Problem, fit *risk.Fit) error {
		if p.History.HasGaps(p.Kernel(), p.Memory) {
			fit.Model.Assets, fit.Model.Specific = []int{0}, fit.Model.Specific[:1]
		}
		return nil
	},
	"averages over pairs": func(_ *flawed, _ risk.Problem, fit *risk.Fit) error {
		others := float64(len(fit.Model.Specific) - 1)
		fit.Model.Specific[0] = fit.Model.Specific[0] * others / others
		return nil
	},
	"needs a factor": func(e *flawed, _ risk.Problem, fit *risk.Fit) error {
		mat.NewDense(len(fit.Model.Specific), e.Factors, nil)
		return nil
	},
	"deaf": func(*flawed, risk.Problem, *risk.Fit) error {
		time.Sleep(time.Hour)
		return nil
	},
	"leaves its lock": func(e *flawed, _ risk.Problem, _ *risk.Fit) error {
		if err := os.Mkdir(e.Lock, 0o700); err != nil {
			return err
		}
		time.Sleep(time.Second)
		return os.Remove(e.Lock)
	},
}

func sampleCovariance(p risk.Problem, ridge float64) *mat.SymDense {
	s := p.History.Moments(p.Kernel(), p.Memory)
	covariance := mat.NewSymDense(s.Size(), nil)
	for i := range s.Size() {
		for j := range i {
			covariance.SetSym(i, j, s.At(i, j))
		}
		covariance.SetSym(i, i, s.At(i, i)+ridge)
	}
	return covariance
}

// fundamental is ols, but for the one flaw that its option names. It declares every input that there is.
type fundamental struct {
	Flaw string `option:"flaw"`
}

func (*fundamental) Info() risk.Info {
	return risk.Info{Name: "fundamental",
		Exposures: true, PastExposures: true, Loglik: true, Fields: []string{"value"}, Series: []string{"index"}}
}

func (e *fundamental) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	periods := len(p.History.Dates())
	if field, _ := p.History.Field("value"); field.Rows != periods || len(p.History.Series("index")) != periods ||
		p.History.Exposures() != nil && len(p.History.PastExposures()) != periods {
		return risk.Fit{}, errors.New("an input that it declares is missing")
	}
	switch {
	case e.Flaw == "ignores the set":
		p.Set = risk.FullSet(len(p.History.Exposures().Candidates))
	case e.Flaw == "ignores exposures":
		p.Set = risk.Set{}
	case e.Flaw == "needs an exposure" && len(p.Set.Candidates) == 0:
		return risk.Fit{}, errors.New("nothing to regress on")
	}
	fit, err := ols.New().Fit(ctx, p)
	if err == nil {
		fit.Loglik, err = factor.InSample(p, fit.Model)
	}
	switch e.Flaw {
	case "drops the constant":
		fit.Loglik += float64(fit.Model.Size()) * math.Log(2*math.Pi) / 2
	case "repeats a name":
		fit.Model.Factors[1] = fit.Model.Factors[0]
	case "sorts its names":
		slices.Sort(fit.Model.Factors)
	}
	return fit, err
}
