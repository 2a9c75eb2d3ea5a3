package data

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// loadStatus marks the periods in which a file says 0 or false. A daily file covers all of a day's periods.
func (p *Panel) loadStatus(ctx context.Context, spec Flags) error {
	r := newReader(spec.Source, spec.Column, "status")
	g, err := r.readGrid(ctx, statusContent)
	if err != nil {
		return err
	}
	p.record(r)
	columns, err := p.matchAssets(g.assets, g.name, "halts are found from the returns alone")
	if err != nil {
		return err
	}
	p.Halted, p.Traded = NewBits(len(p.Dates), len(p.Assets)), NewBits(len(p.Dates), len(p.Assets))
	halted, trading := 0, 0
	for t, date := range p.Dates {
		row, ok := slices.BinarySearchFunc(g.dates, g.period(date), time.Time.Compare)
		if !ok {
			continue
		}
		for column, asset := range columns {
			switch status := g.values.At(row, column); {
			case asset < 0:
			case status == 0:
				p.Halted.Set(t, asset)
				if p.Returns.At(t, asset) > 0 || p.Returns.At(t, asset) < 0 {
					halted++
				}
			case status > 0:
				p.Traded.Set(t, asset)
				trading++
			}
		}
	}
	if halted > trading {
		return fmt.Errorf("%s calls most moves halted; it must hold 1 or true for trading, and 0 or false for halted", g.name)
	}
	if trading == 0 {
		p.warnf("%s shows no trading on any date of the returns", g.name)
	}
	return nil
}
