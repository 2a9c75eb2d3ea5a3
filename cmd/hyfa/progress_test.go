package main

import (
	"fmt"
	"strings"
	"testing"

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
