package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/portfolio"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/near"
)

// ExpectedReturns is a file of forecasts. Each asset has its latest one.
type ExpectedReturns struct {
	data.Positions
	Periods float64 // over which they are earned; 0 is 1
	Percent bool    // 5 stands for 0.05
}

// expectations follows a file of expected returns through a job.
type expectations struct {
	positions
	scale  float64
	latest []float64 // for each of the panel's assets; NaN until it has one
	next   int       // snapshot

	mostMissing int
}

func newExpectations(p positions, scale float64, assets int) *expectations {
	return &expectations{positions: p, scale: scale, latest: slices.Repeat([]float64{math.NaN()}, assets)}
}

// findForecaster returns the named prediction, if it forecasts from the desk's first trade on.
func (d *desk) findForecaster(name string) (*forecaster, error) {
	var names []string
	for _, f := range d.forecasters {
		if names = append(names, f.job.Name); f.job.Name != name {
			continue
		}
		dates, s := d.panel.Dates, f.setup
		switch first := s.Rows[s.First]; {
		case first > d.rows[0]:
			return nil, risk.OptionErrorf("forecasts", "%q first forecasts %s, after this job's first trade; start later",
				name, data.FormatDate(dates[first]))
		case s.End < len(dates) && s.End <= d.rows[len(d.rows)-1]:
			return nil, risk.OptionErrorf("forecasts", "%q ends on %s, before this job's last trade",
				name, data.FormatDate(dates[s.End-1]))
		}
		return f, nil
	}
	return nil, risk.OptionErrorf("forecasts", "there is no valid predict block %q; %s", name, near.Hint(name, names))
}

// expectations returns the forecasts per period.
func (f *forecaster) expectations() (*expectations, error) {
	p := positions{path: fmt.Sprintf("%s %q", predictBlock, f.job.Name), dated: true}
	if f.result == nil {
		return nil, fmt.Errorf("%s, whose forecasts it needs, has failed", p.path)
	}
	all := risk.FullSet(len(f.result.Assets)).Candidates
	for _, forecast := range f.result.All.Forecasts {
		// An asset that a forecast lacks must not keep an older one, which has another level.
		s := data.Matched{Date: forecast.Made, Assets: all, Values: slices.Repeat([]float64{math.NaN()}, len(all))}
		for i, expected := range forecast.Expected() {
			s.Values[forecast.Assets[i]] = expected / forecast.Periods
		}
		p.snapshots, p.rows = append(p.snapshots, s), append(p.rows, forecast.Row)
	}
	return newExpectations(p, 1, len(f.result.Assets)), nil
}

func (d *desk) readExpected(ctx context.Context, job Job, spec ExpectedReturns) (*expectations, error) {
	const block = "expected_returns"
	spec.Among = d.panel.Assets
	p, err := d.readPositions(job, block, func(block ...string) (*data.PositionFile, error) {
		return data.ReadPositions(ctx, spec.Positions, block...)
	})
	if err == nil {
		err = cmp.Or(d.checkKnown(p, block), risk.Blame(d.checkDated(p), block, "path"))
	}
	if err != nil {
		return nil, err
	}
	e := newExpectations(p, 1/spec.Periods, len(d.panel.Assets))
	if spec.Percent {
		e.scale /= 100
	}
	return e, risk.Blame(e.checkSize(d), block, "periods")
}

// checkDated refuses a file that holds later returns, and warns of one that stops early, as is done for exposures.
func (d *desk) checkDated(p positions) error {
	if !p.dated {
		return nil
	}
	view, err := d.panel.ViewOf(p.sample())
	if err != nil {
		return err
	}
	if found := view.Foresight(sameReturns); found != nil {
		return fmt.Errorf("what %s expects is really %s; date each forecast by the close at which it was made",
			p.path, laterReturn(found[0]))
	}
	raw := view.Raw()
	for row := p.rows[0]; row <= d.rows[len(d.rows)-1]; row++ {
		raw.MoveBefore(row)
	}
	if since, stale := raw.Columns[0].Stale(); stale {
		d.warnf("%s has no new rows after %s, so later trades rest on old forecasts",
			p.path, data.FormatDate(d.panel.Dates[since-1]))
	}
	return nil
}

// sample returns some of each date's values as a block of exposures.
func (p positions) sample() *data.Computed {
	const most = 128
	block, values := &data.Computed{Standardize: data.AsGiven, Columns: []string{"expected"}}, []float64(nil)
	for _, s := range p.snapshots {
		var assets []int
		for i := 0; i < len(s.Assets); i += (len(s.Assets) + most - 1) / most {
			assets, values = append(assets, s.Assets[i]), append(values, s.Values[i])
		}
		block.Dates, block.Assets = append(block.Dates, s.Date), append(block.Assets, assets)
	}
	block.Values = kernel.Matrix{Rows: len(values), Cols: 1, Stride: 1, Data: values}
	return block
}

// checkSize refuses forecasts so large that they can only be for a longer time, or in percent.
func (e *expectations) checkSize(d *desk) error {
	const highestSharpe = 8 // a year, of one typical asset
	if !(e.scale > 0) {
		return errors.New("must be above 0")
	}
	var forecasts, moves []float64
	for _, value := range e.snapshots[e.positions.latest(d.rows[0])].Values {
		forecasts = append(forecasts, math.Abs(value)*e.scale)
	}
	for row := max(0, d.rows[0]-60); row < d.rows[0]; row++ {
		for _, r := range d.market().Returns.Row(row) {
			if math.Abs(r) > 0 {
				moves = append(moves, math.Abs(r))
			}
		}
	}
	if len(forecasts) == 0 || len(moves) == 0 {
		return nil
	}
	slices.Sort(forecasts)
	slices.Sort(moves)
	forecast, deviation := forecasts[len(forecasts)/2], moves[len(moves)/2]/0.6745
	if perYear := d.panel.PeriodsPerYear; forecast*math.Sqrt(perYear) > highestSharpe*deviation {
		return fmt.Errorf("%s expects a typical asset to move by %.3g%% in each period, where its standard deviation is "+
			"%.3g%%; set periods to the number that the forecasts cover, such as %.0f for a year, "+
			"and percent = true if 5 stands for 5%%", e.path, 100*forecast, 100*deviation, perYear)
	}
	return nil
}

// at returns the forecasts per period that are known before a row. An asset with none gets the mean of those that
// can be bought, which neither draws nor repels a portfolio whose sum is fixed. Rows must not descend.
func (e *expectations) at(row int, assets []int, statuses []portfolio.Status) ([]float64, error) {
	for ; e.next < len(e.rows) && e.rows[e.next] <= row; e.next++ {
		s := e.snapshots[e.next]
		for i, asset := range s.Assets {
			e.latest[asset] = s.Values[i] * e.scale
		}
	}
	expected := make([]float64, len(assets))
	sum, given, missing := 0.0, 0, 0
	for i, asset := range assets {
		switch expected[i] = e.latest[asset]; {
		case statuses[i] != portfolio.Eligible:
		case math.IsNaN(expected[i]):
			missing++
		default:
			sum, given = sum+expected[i], given+1
		}
	}
	if given == 0 {
		return nil, fmt.Errorf("%s has no expected return for any asset that can be bought", e.path)
	}
	for i := range expected {
		if math.IsNaN(expected[i]) {
			expected[i] = sum / float64(given)
		}
	}
	e.mostMissing = max(e.mostMissing, missing)
	return expected, nil
}
