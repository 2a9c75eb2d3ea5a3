package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/ffa"
	"hyfa.dev/hyfa/plugins"
)

// serveFaulty is the main function of a plugin whose argument says how its launch goes wrong.
func serveFaulty() {
	switch os.Args[len(os.Args)-1] {
	case "chatty":
		fmt.Print("loading...\nstill | loading | and | no newline")
	case "future":
		fmt.Println("1|2|unix|" + os.Getenv("PLUGIN_UNIX_SOCKET_DIR") + "/socket|grpc|")
		time.Sleep(time.Hour)
	case "public":
		fmt.Println("1|1|tcp|127.0.0.1:0|grpc|")
		time.Sleep(time.Hour)
	case "mute":
		time.Sleep(time.Hour)
	case "stillborn":
		fmt.Fprintln(os.Stderr, "no licence file")
		os.Exit(4)
	case "clash":
		plugins.Serve(ffa.New())
	}
	plugins.Serve(&faulty{})
}

// faulty is an estimator that goes wrong once its history is long enough.
type faulty struct {
	Fault string `option:"fault"`
	After int    `option:"after" min:"0"`
}

func (*faulty) Info() risk.Info {
	return risk.Info{Name: "faulty", Loglik: true}
}

func (f *faulty) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	model := &risk.Model{Specific: slices.Repeat([]float64{1e-4}, len(p.History.Assets()))}
	if len(p.History.Dates()) < f.After {
		return risk.Fit{Model: model}, nil
	}
	fmt.Println("last words")
	switch f.Fault {
	case "error":
		return risk.Fit{}, errors.New("no solution")
	case "exit":
		os.Exit(3)
	case "panic":
		panic("out of ideas")
	case "goroutine":
		go panic("out of reach")
		time.Sleep(time.Hour)
	case "negative":
		model.Specific[0] = -1
	case "nan":
		model.Specific[0] = math.NaN()
	case "sleep":
		time.Sleep(time.Hour)
	case "slow":
		time.Sleep(40 * time.Millisecond)
		return ffa.New().Fit(ctx, p)
	case "modes":
		info, err := os.Stat(os.Getenv("PLUGIN_UNIX_SOCKET_DIR"))
		if err != nil {
			return risk.Fit{}, err
		}
		return risk.Fit{}, fmt.Errorf("the socket is in a folder of mode %v", info.Mode())
	case "short":
		model.Specific = model.Specific[1:]
	case "hang":
		fmt.Fprint(os.NewFile(3, "witness"), "!") // see watchedRun
		time.Sleep(time.Hour)
	}
	return risk.Fit{Model: model}, nil
}
