package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/grid"
	"hyfa.dev/hyfa/internal/near"
)

// PlanTable prints a plan for a terminal: a row for each model or sweep, the totals, and what they leave out.
func PlanTable(w io.Writer, p *core.Plan) error {
	var jobs []string
	for _, job := range p.Jobs {
		kind, name := job.Block()
		jobs = append(jobs, kind+" "+quoted(grid.Printable(name)))
	}
	var unestimated string
	if len(jobs) > 0 {
		unestimated = "Not estimated, and never cached: " + strings.Join(jobs, ", ") + "."
	}
	if len(p.Costs) == 0 {
		return writeParagraphs(w, "The study has no backtest.", unestimated)
	}
	g := grid.Grid{
		Title: fmt.Sprintf("A backtest of %s, %s to %s, on %s", count(p.Scored, "period"),
			data.FormatDate(p.From), data.FormatDate(p.To), count(p.Assets, "asset")),
		Header: []string{"Model", "Models", "Units", "Fits", "Cached", "CPU time left", "Memory each"},
	}
	blocks := blocksOf(p.Costs)
	if len(blocks) > mostPrinted+1 {
		others := block{name: "the others"}
		for _, b := range blocks[mostPrinted:] {
			others.costs = append(others.costs, b.costs...)
		}
		blocks = append(blocks[:mostPrinted], others)
	}
	if len(blocks) > 1 {
		blocks = append(blocks, block{"in all", p.Costs})
	}
	for _, b := range blocks {
		g.Rows = append(g.Rows, b.row())
	}
	return writeParagraphs(w, g.Figures(), planTotals(p), strings.Join(planCaveats(p), "\n"), unestimated)
}

// block is a model, or those of a sweep.
type block struct {
	name  string
	costs []core.Cost
}

func blocksOf(costs []core.Cost) (blocks []block) {
	for i, c := range costs {
		switch {
		case c.Sweep == "":
			blocks = append(blocks, block{name: c.Name})
		case i == 0 || costs[i-1].Sweep != c.Sweep:
			blocks = append(blocks, block{name: c.Sweep})
		}
		last := &blocks[len(blocks)-1]
		last.costs = append(last.costs, c)
	}
	return blocks
}

func (b block) row() []string {
	var units, fits int
	var cached, seconds float64
	var memory int64
	for _, c := range b.costs {
		units, fits, memory = units+1+c.Parts, fits+c.Fits, max(memory, c.Memory)
		cached, seconds = cached+c.Cached, seconds+c.Seconds
	}
	fitsText := humanize.Comma(int64(fits))
	switch {
	case slices.ContainsFunc(b.costs, func(c core.Cost) bool { return c.Guessed && c.Fits == 0 }):
		fitsText = lowerBound(fitsText, fits > 0)
	case slices.ContainsFunc(b.costs, func(c core.Cost) bool { return c.Guessed }):
		fitsText = "about " + fitsText
	}
	share := math.Floor(100*cached/float64(len(b.costs))) / 100 // 100% means that nothing is left
	return []string{
		b.name, strconv.Itoa(len(b.costs)), strconv.Itoa(units), fitsText, percent(share, 0),
		bounded(b.costs, roughly(seconds), seconds), humanize.Bytes(uint64(memory)),
	}
}

func lowerBound(text string, known bool) string {
	if !known {
		return "unknown"
	}
	return "over " + text
}

func having(costs []core.Cost, basis core.Basis) (n int) {
	for _, c := range costs {
		if c.Basis == basis {
			n++
		}
	}
	return n
}

// bounded marks a time that lacks some models, or rests on a first fit.
func bounded(costs []core.Cost, text string, seconds float64) string {
	switch untried, cold := having(costs, core.NoTrial) > 0, having(costs, core.FirstFit) > 0; {
	case untried:
		return lowerBound(text, seconds > 0 && !cold)
	case cold:
		return "up to " + text
	default:
		return text
	}
}

// roughly gives an estimate of time no more digits than it deserves.
func roughly(seconds float64) string {
	const minute, hour, day = 60, 3600, 86400
	value, unit := seconds, "s"
	switch {
	case seconds >= 3*day:
		value, unit = seconds/day, "days"
	case seconds >= 100*minute:
		value, unit = seconds/hour, "h"
	case seconds >= 100:
		value, unit = seconds/minute, "min"
	}
	if value > 0 && value < 9.95 {
		return fixed(max(value, 0.1), 1) + " " + unit
	}
	return fixed(value, 0) + " " + unit
}

func planTotals(p *core.Plan) string {
	cpu, least, most := p.Seconds()
	wall := "about " + roughly(most)
	switch {
	case having(p.Costs, core.NoTrial) > 0:
		wall = roughly(least)
	case having(p.Costs, core.FirstFit) > 0:
		wall = roughly(most)
	case most > 1.2*least:
		wall = roughly(least) + " to " + roughly(most)
	}
	models, bytes := p.AtOnce()
	return fmt.Sprintf("Time:   %s on %s\nMemory: up to about %s, with %s at once",
		bounded(p.Costs, wall, cpu), count(p.Workers, "CPU"), humanize.Bytes(uint64(p.Shared+bytes)), count(models, "model"))
}

func planCaveats(p *core.Plan) (caveats []string) {
	var tooLarge []string
	for _, c := range p.Costs {
		if c.Err != nil {
			caveats = append(caveats, grid.Printable(fmt.Sprintf("%s failed in its trial: %v", c.Name, c.Err)))
		}
		if c.Refused && c.Basis != core.Finished {
			tooLarge = append(tooLarge, grid.Printable(c.Name))
		}
	}
	hopeless := len(caveats) + len(tooLarge)
	if len(tooLarge) > 0 {
		caveats = append(caveats, "Too large for --memory, and would be refused: "+near.List(tooLarge)+".")
	}
	untimed, cold := having(p.Costs, core.NoTrial), having(p.Costs, core.FirstFit)
	if cold > 0 {
		caveats = append(caveats, "For "+count(cold, "model")+" only a first fit was timed, and refits are quicker.")
	}
	if untimed > 0 {
		caveats = append(caveats, "The time leaves out "+count(untimed, "model")+" for which no fit was timed.")
	}
	if cold > 0 || untimed > hopeless {
		caveats = append(caveats, "A longer --trial would tell more.")
	}
	return caveats
}
