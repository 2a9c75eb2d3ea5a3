package backtest

import (
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/codec"
)

// Pass lays the checkpoint out. It is part of the stored format of package state, so a change needs a new version.
func (p *Checkpoint) Pass(c *codec.Codec) {
	for _, number := range []*int{&p.Calendar.First, &p.Calendar.End, &p.Calendar.Warmup, &p.Calendar.RefitEvery} {
		c.Int(number)
	}
	codec.List(c, &p.Assets, c.String)
	codec.List(c, &p.Candidates, c.String)
	p.Forecast.pass(c)
	codec.List(c, &p.Starts, func(start *Start) {
		c.Word(&start.Set)
		c.Bytes((*[]byte)(&start.State))
	})
	moments := func(m *risk.SavedMoments) { passMoments(c, m) }
	codec.List(c, &p.Moments, moments)
	codec.List(c, &p.HostMoments, moments)
	c.Bytes((*[]byte)(&p.Memory))
	codec.List(c, &p.Proposals, func(m **risk.Model) { passModel(c, m) })
	c.Bytes((*[]byte)(&p.Drawing.Start))
	codec.List(c, &p.Drawing.Seen, c.Int)
	codec.List(c, &p.Drawing.SeenAtDraw, c.Int)
	c.Floats(&p.Draws)
}

func (f *Forecast) pass(c *codec.Codec) {
	codec.List(c, &f.Set.Candidates, c.Int)
	if c.Present(f.Set.Statistical != nil) {
		if c.Reading() {
			f.Set.Statistical = new(int)
		}
		c.Int(f.Set.Statistical)
	}
	passModel(c, &f.Model)
	c.Float(&f.Loglik)
	c.Int(&f.Iterations)
	c.Bool(&f.Unconverged)
	codec.List(c, &f.Warnings, c.String)
	codec.List(c, &f.Thin, c.Bool)
	codec.List(c, &f.Selected, c.String)
}

func passMoments(c *codec.Codec, m *risk.SavedMoments) {
	c.Float(&m.Memory.HalfLife)
	c.Int(&m.Memory.Window)
	c.Int(&m.Periods)
	c.Float(&m.Weight)
	c.Int(&m.Removed)
	c.Matrix(&m.S)
}

func passModel(c *codec.Codec, model **risk.Model) {
	if c.Reading() {
		*model = &risk.Model{}
	}
	m := *model
	codec.List(c, &m.Assets, c.Int)
	codec.List(c, &m.Factors, c.String)
	var exposures kernel.Matrix
	if m.Exposures != nil {
		exposures = kernel.View(m.Exposures)
	}
	codec.Via(c, &m.Exposures, exposures, c.Matrix, kernel.Matrix.Dense)
	c.Symmetric(&m.FactorCovariance)
	c.Floats(&m.Specific)
	c.Symmetric(&m.Covariance)
}
