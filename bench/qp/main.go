// Command qp is hyfa's side of bench/qp.py. It reads a problem as JSON, and writes its optimum and the time taken.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/qp"
	"hyfa.dev/hyfa/core/risk"
)

// request is a qp.Problem whose matrices are lists of rows. JSON has no infinity, so all its bounds are finite.
type request struct {
	qp.Problem
	Exposures, Covariance [][]float64 // with no exposures, the covariance is that of the assets
	Specific              []float64
}

func (r request) model() *risk.Model {
	covariance := mat.NewSymDense(len(r.Covariance), slices.Concat(r.Covariance...))
	if r.Exposures == nil {
		return &risk.Model{Covariance: covariance}
	}
	exposures := mat.NewDense(len(r.Exposures), len(r.Covariance), slices.Concat(r.Exposures...))
	return &risk.Model{Exposures: exposures, FactorCovariance: covariance, Specific: r.Specific}
}

func main() {
	var r request
	if err := json.NewDecoder(os.Stdin).Decode(&r); err != nil {
		log.Fatal(err)
	}
	r.Risk = r.model()
	var reply struct {
		*qp.Solution
		Seconds float64 // the median
	}
	var times []float64
	for start := time.Now(); len(times) < 5 || time.Since(start) < 100*time.Millisecond; {
		began := time.Now()
		solution, err := qp.Solve(context.Background(), kernel.New(1), r.Problem)
		if err != nil {
			log.Fatal(err)
		}
		reply.Solution, times = solution, append(times, time.Since(began).Seconds())
	}
	slices.Sort(times)
	reply.Seconds = times[len(times)/2]
	if err := json.NewEncoder(os.Stdout).Encode(reply); err != nil {
		log.Fatal(err)
	}
}
