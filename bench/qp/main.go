//go:build unix

// Command qp is hyfa's side of bench/qp.py. It reads a problem as JSON, and writes its optimum and the time taken.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"runtime"
	"slices"
	"syscall"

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

// cpu returns the seconds that the process has run for, which other work on the machine hardly changes.
func cpu() float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func main() {
	runtime.GOMAXPROCS(1)
	var r request
	if err := json.NewDecoder(os.Stdin).Decode(&r); err != nil {
		log.Fatal(err)
	}
	r.Risk = r.model()
	var reply struct {
		*qp.Solution
		Seconds float64 // of CPU in a call, on average, with the garbage collector's share
	}
	runtime.GC()
	for calls, began, spent := 1.0, cpu(), 0.0; spent < 0.2; calls++ {
		solution, err := qp.Solve(context.Background(), kernel.New(1), r.Problem)
		if err != nil {
			log.Fatal(err)
		}
		spent = cpu() - began
		reply.Solution, reply.Seconds = solution, spent/calls
	}
	if err := json.NewEncoder(os.Stdout).Encode(reply); err != nil {
		log.Fatal(err)
	}
}
