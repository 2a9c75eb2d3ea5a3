package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/estimators/ffa"
	"hyfa.dev/hyfa/plugins"
)

func serveGated() { plugins.Serve(&gated{Analysis: factor.NewAnalysis()}) }

// gated is ffa with a gate, so that a test can act in the middle of a model. On reaching it, the plugin adds the ID
// of its worker to the file $GATE/reached, and waits for the file $GATE/open. With no $GATE it walks through.
type gated struct {
	factor.Analysis
	At    int  `option:"at" min:"0"`
	Crash bool `option:"crash"`
}

func (*gated) Info() risk.Info {
	info := ffa.New().Info()
	info.Name = "gated"
	return info
}

func (g *gated) Fit(ctx context.Context, p risk.Problem) (risk.Fit, error) {
	if len(p.History.Dates()) == g.At {
		if err := waitAtGate(os.Getenv("GATE")); err != nil {
			return risk.Fit{}, err
		}
		if g.Crash {
			os.Exit(3)
		}
	}
	return g.Analysis.Fit(ctx, p)
}

func waitAtGate(dir string) error {
	if dir == "" {
		return nil
	}
	reached, err := os.OpenFile(filepath.Join(dir, "reached"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(reached, os.Getppid())
	for ; err == nil; time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(dir, "open")); err == nil {
			break
		}
	}
	return errors.Join(err, reached.Close())
}
