package main

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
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
		for text, want := range map[string]bool{"brief": false, "long": true, "2s": true, "1/7": true} {
			rt.Equal(t, text, strings.Contains(screen.String(), text), want)
		}
	})
}

func TestManyModelsShareOneBar(t *testing.T) {
	study := core.Study{Backtest: &backtest.Schedule{}}
	for _, name := range rt.Names("m", 100) {
		study.Models = append(study.Models, core.Model{Name: name})
	}
	p := &progress{out: &strings.Builder{}, terminal: true}
	defer p.close()
	update := p.ofModels(study)
	for i, m := range study.Models {
		if update(m.Name, 1, 2); i >= 60 {
			update(m.Name, 2, 2)
		}
	}
	rt.Equal(t, "the bars", len(p.bars), 1+mostBars)
	rt.Equal(t, "the models that have ended", p.bars["All models"].Current(), 40)
}
