package data

import (
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// The bounds of what returns look like. They apply to most of a file at once, so no single wild value trips them.
const (
	wildestMove  = 4     // annualised: 25% on most days, or 115% in most months
	quietestMove = 0.002 // annualised: about a hundredth of a stock's usual move
	rare         = 0.1   // the share of impossible numbers up to which they are bad prints or codes, not another kind
	enoughValues = 20    // to judge the size of moves by
)

func (k Kind) check() error {
	kinds := []string{string(Prices), string(Simple), string(Log), string(Percent)}
	if !slices.Contains(kinds, string(k)) {
		return fmt.Errorf("%q is not a kind of returns file; %s", k, near.Hint(string(k), kinds))
	}
	return nil
}

// checkKind refuses numbers that are evidently not of the declared kind.
func (p *Panel) checkKind(kind Kind, from origin) error {
	if kind == Prices {
		return p.checkPrices(from)
	}
	one := 1.0
	if kind == Percent {
		one = 100
	}
	perPeriod := one / math.Sqrt(min(p.PeriodsPerYear, 252)) // ticks keep intraday moves from shrinking further
	c := p.takeCensus(quietestMove*perPeriod, wildestMove*perPeriod)
	mostly := func(n int) bool { return 2*n > c.moves }
	switch {
	case c.lowest >= 0 && c.moves > 2 && p.hasLevels(one):
		return risk.OptionErrorf("kind", `%s has no negative number, and looks like prices, not %s returns; `+
			`set kind = "prices"`, from.name, kind)
	case kind != Percent && c.moves >= enoughValues && mostly(c.wild):
		return risk.OptionErrorf("kind", `most numbers in %s would be moves of over %.0f%% in one period; `+
			`if they are in percent, set kind = "percent"`, from.name, 100*wildestMove*perPeriod)
	case kind != Log && c.lowest < -one && p.isCommon(-one, c):
		place, value := p.findFirst(from, func(v float64) bool { return v < -one })
		return risk.OptionErrorf("kind", `%s: %v would be a loss of over 100%%; correct it, or set kind to what `+
			`the file holds, such as "percent" or "log"`, place, value)
	case kind == Percent && c.moves >= enoughValues && mostly(c.quiet):
		p.warnf(`most moves in %s are under %.2g%%; if its numbers are fractions, set kind = "simple"`,
			from.name, quietestMove*perPeriod)
	}
	return nil
}

func (p *Panel) checkPrices(from origin) error {
	if !p.isCommon(0, p.takeCensus(0, 0)) {
		return nil
	}
	place, value := p.findFirst(from, func(v float64) bool { return v < 0 })
	return risk.OptionErrorf("kind", `%s: %v cannot be a price; if the file holds returns, `+
		`set kind = "simple", "log" or "percent"`, place, value)
}

// isCommon reports whether numbers below least are too many to be slips. CRSP's codes for no return do not count.
func (p *Panel) isCommon(least float64, c census) bool {
	below := 0
	for _, value := range p.Returns.Data {
		if value < least && !slices.Contains(crspCodes, value) {
			below++
		}
	}
	return float64(below) > rare*float64(c.moves)
}

var crspCodes = []float64{-44, -55, -66, -77, -88, -99}

// census sums up the numbers of a file.
type census struct {
	lowest      float64 // or 0, if none is negative
	moves       int     // neither zero nor missing
	quiet, wild int     // moves of a size below and above the bounds
}

func (p *Panel) takeCensus(quiet, wild float64) census {
	var c census
	for _, value := range p.Returns.Data {
		size := math.Abs(value)
		if !(size > 0) {
			continue
		}
		c.moves++
		if value < c.lowest {
			c.lowest = value
		}
		if size < quiet {
			c.quiet++
		}
		if size > wild {
			c.wild++
		}
	}
	return c
}

// hasLevels reports whether numbers that are never negative behave as prices do: each is close to the one before,
// and they are too large or too many to be a lucky run of gains.
func (p *Panel) hasLevels(one float64) bool {
	steps, steady, large := 0, 0, 0
	for t := 1; t < p.Returns.Rows; t++ {
		previous := p.Returns.Row(t - 1)
		for i, value := range p.Returns.Row(t) {
			if !(value > 0) {
				continue
			}
			steps++
			if math.Abs(value-previous[i]) < value/4 {
				steady++
			}
			if value > min(one/2, 5) {
				large++
			}
		}
	}
	return 2*steady > steps && (2*large > steps || p.Returns.Rows >= enoughValues)
}

// findFirst returns the earliest value that matches and its place, which is empty if there is none.
func (p *Panel) findFirst(from origin, matches func(float64) bool) (place string, value float64) {
	for t := range p.Returns.Rows {
		if i := slices.IndexFunc(p.Returns.Row(t), matches); i >= 0 {
			return from.cell(t, p.Assets[i]), p.Returns.At(t, i)
		}
	}
	return "", 0
}
