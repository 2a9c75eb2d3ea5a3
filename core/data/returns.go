package data

import (
	"context"
	"fmt"
	"math"

	"hyfa.dev/hyfa/core/risk"
)

// loadReturns reads prices or returns, in any layout.
func loadReturns(ctx context.Context, spec Returns) (*Panel, error) {
	if err := spec.Kind.check(); err != nil {
		return nil, risk.Blame(err, "kind")
	}
	if n := spec.PeriodsPerYear; !(n >= 0) || math.IsInf(n, 0) {
		return nil, risk.OptionErrorf("periods_per_year", "%v is not a positive number", n)
	}
	r := newReader(spec.Source, spec.Column, "returns")
	g, err := r.readGrid(ctx, spec.Kind.content())
	if err != nil {
		return nil, err
	}
	p := g.panel()
	p.Unscreened = spec.Unscreened
	p.record(r)
	if err := p.finishReturns(spec, g.origin); err != nil {
		return nil, err
	}
	if spec.PeriodsPerYear > 0 {
		p.PeriodsPerYear = spec.PeriodsPerYear
	}
	return p, nil
}

// finishReturns checks the numbers that p.Returns holds as they were given, and turns them into returns.
func (p *Panel) finishReturns(spec Returns, from origin) error {
	kind := spec.Kind
	if err := p.checkKind(kind, from); err != nil {
		return err
	}
	switch p.Kind = kind; kind {
	case Prices:
		p.discard(math.SmallestNonzeroFloat64, BadPrice, "zero or negative price", from)
	case Percent:
		for i := range p.Returns.Data {
			p.Returns.Data[i] /= 100
		}
		fallthrough
	case Simple:
		p.discard(-1, ImpossibleLoss, "impossibly negative return", from)
	}
	switch p.dropClosed(from); {
	case len(p.Dates) == 0:
		return fmt.Errorf("%s has no date on which any asset has a value that moves", from.name)
	case kind == Prices && len(p.Dates) == 1:
		return fmt.Errorf("%s has prices on only one date, or none that change, and a return takes two", from.name)
	case kind == Prices:
		if spec.KeepPrices {
			p.Prices = p.Returns.Slice(1, p.Returns.Rows).Clone()
		}
		p.pricesToReturns()
	}
	return nil
}
