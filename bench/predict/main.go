//go:build unix

// Command predict is hyfa's side of bench/predict.py. It reads a request as JSON, walks a predictor through a panel,
// and writes its forecasts and the time taken.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"log"
	"os"
	"syscall"
	"time"

	"github.com/sbinet/npyio/npy"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

type request struct {
	Predictor session.Choice
	Panel     string // a .npy file with a row for each date and asset: its number, its next return, and the features
	Features  []string
	Sizes     []int // the rows of each date

	First, Last int // the dates to forecast
	Window      int
	Threads     int
}

type reply struct {
	Forecasts [][]float64
	Chosen    []map[string]float64
	Seconds   map[string]float64 // by clock
}

func main() {
	var r request
	check(json.NewDecoder(os.Stdin).Decode(&r))
	check(json.NewEncoder(os.Stdout).Encode(r.walk(r.read())))
}

func (r request) read() []risk.CrossSection {
	file, err := os.Open(r.Panel)
	check(err)
	defer file.Close()
	var cells []float64
	check(npy.Read(bufio.NewReader(file), &cells))
	sections, width := make([]risk.CrossSection, len(r.Sizes)), 2+len(r.Features)
	for k, size := range r.Sizes {
		s := &sections[k]
		s.Date, s.Values = time.Time{}.AddDate(0, k, 0), kernel.NewMatrix(size, len(r.Features))
		for i := range size {
			s.Assets, s.Returns = append(s.Assets, int(cells[0])), append(s.Returns, cells[1])
			copy(s.Values.Row(i), cells[2:width])
			cells = cells[width:]
		}
	}
	return sections
}

func (r request) walk(sections []risk.CrossSection) (result reply) {
	library, err := session.NewLibrary(builtin.Components()...)
	check(err)
	predictor, err := library.OpenPredictor(context.Background(), r.Predictor)
	check(err)
	round := session.Round{Features: r.Features, Train: true, Window: r.Window, Seed: 1, Threads: r.Threads}
	began, used := time.Now(), cpuTime()
	for sent, k := 0, r.First; k <= r.Last; sent, k = k+1, k+1 {
		returns := sections[k].Returns
		sections[k].Returns, round.Sections = nil, sections[sent:k+1]
		prediction, err := predictor.Predict(context.Background(), round)
		check(err)
		round.Returns = returns
		result.Forecasts = append(result.Forecasts, prediction.Returns)
		result.Chosen = append(result.Chosen, prediction.Chosen)
	}
	result.Seconds = map[string]float64{"wall": time.Since(began).Seconds(), "cpu": (cpuTime() - used).Seconds()}
	return result
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
