package data

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// ReadIndex reads one series for a job, and returns its simple return in each of p's periods, or NaN. The other result
// says how the file was read, as that of [Panel.Apart] does. Errors are placed as by [ReadPositions].
func (p *Panel) ReadIndex(ctx context.Context, spec Series, block ...string) ([]float64, *Panel, error) {
	own := p.Apart()
	own.series, spec.Name = nil, "index"
	if err := own.LoadSeries(ctx, spec); err != nil {
		return nil, nil, blameFile(err, block...)
	}
	if len(own.series) > 1 {
		var columns []string
		for _, s := range own.series {
			columns = append(columns, s.column)
		}
		return nil, nil, risk.Blame(risk.OptionErrorf("column", "%s has several series, so set column to one of %s",
			spec.Path, near.List(columns)), block...)
	}
	p.MakeSimple(own.series[0].returns)
	return own.series[0].returns, own, nil
}
