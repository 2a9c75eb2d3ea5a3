package main

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestNoPrintIsLostAmongTheBars(t *testing.T) {
	var screen strings.Builder
	p := &progress{out: &screen, terminal: true}
	fmt.Fprintln(p, "<before>")
	p.update("model", 1, 2)
	fmt.Fprintln(p, "<during>")
	p.update("model", 2, 2)
	p.bars["model"].Wait()
	fmt.Fprintln(p, "<between>")
	p.close()
	fmt.Fprintln(p, "<after>")
	for _, line := range []string{"<before>", "<during>", "<between>", "<after>"} {
		rt.Equal(t, line, strings.Count(screen.String(), line), 1)
	}
}

func TestOnlyAStageThatLastsIsShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		p := &progress{out: &screen, terminal: true, patience: time.Second}
		p.begin("brief")()
		end := p.begin("long")
		time.Sleep(3 * time.Second)
		p.update("long", 1, 7)
		time.Sleep(time.Second)
		end()
		p.close()
		for text, want := range map[string]bool{"brief": false, "long": true, " 2s": true, "1/7": true} {
			rt.Equal(t, text, strings.Contains(screen.String(), text), want)
		}
	})
}
