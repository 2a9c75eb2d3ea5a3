package state

import (
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/floatbytes"
)

// state is the stored format. Any change here or below needs a new version, and must still read the old ones.
func (c *codec) state(s *State) {
	c.string(&s.Model)
	list(c, (*[]Setting)(&s.Settings), func(setting *Setting) {
		c.string(&setting.Name)
		c.string(&setting.Value)
	})
	list(c, &s.Files, func(f *File) {
		c.string(&f.Name)
		c.bytes(&f.SHA256)
	})
	list(c, &s.Ledger.Dates, c.date)
	list(c, &s.Ledger.Sources, func(source *Source) {
		c.string(&source.Name)
		list(c, &source.Marks, func(m *Mark) {
			c.word(&m.Exact)
			c.float(&m.Near)
		})
	})
	c.checkpoint(&s.Checkpoint)
	list(c, &s.Axes.Assets, c.string)
	list(c, &s.Axes.Factors, func(a *Axis) {
		c.bool(&a.Dormant)
		c.floats(&a.Exposures)
	})
	c.matrix(&s.Axes.Turn)
	list(c, (*[]data.Archived)(&s.Archive), c.archived)
}

func (c *codec) archived(a *data.Archived) {
	c.string(&a.Source)
	list(c, &a.Dates, c.date)
	list(c, &a.Columns, c.string)
	c.matrix(&a.Values)
	c.bool(&a.Intraday)
	c.floats(&a.Scales)
	list(c, &a.Assets, c.string)
	list(c, &a.Labels, c.string)
}

func (c *codec) checkpoint(p *backtest.Checkpoint) {
	for _, number := range []*int{&p.Calendar.First, &p.Calendar.End, &p.Calendar.Warmup, &p.Calendar.RefitEvery} {
		c.int(number)
	}
	list(c, &p.Assets, c.string)
	list(c, &p.Candidates, c.string)
	c.forecast(&p.Forecast)
	list(c, &p.Starts, func(start *backtest.Start) {
		c.word(&start.Set)
		c.bytes((*[]byte)(&start.State))
	})
	list(c, &p.Moments, c.moments)
	list(c, &p.HostMoments, c.moments)
	c.bytes((*[]byte)(&p.Memory))
	list(c, &p.Proposals, c.model)
	c.bytes((*[]byte)(&p.Drawing.Start))
	list(c, &p.Drawing.Seen, c.int)
	list(c, &p.Drawing.SeenAtDraw, c.int)
	c.floats(&p.Draws)
}

func (c *codec) forecast(f *backtest.Forecast) {
	list(c, &f.Set.Candidates, c.int)
	if c.present(f.Set.Statistical != nil) {
		if c.reading() {
			f.Set.Statistical = new(int)
		}
		c.int(f.Set.Statistical)
	}
	c.model(&f.Model)
	c.float(&f.Loglik)
	c.int(&f.Iterations)
	c.bool(&f.Unconverged)
	list(c, &f.Warnings, c.string)
	list(c, &f.Thin, c.bool)
	list(c, &f.Selected, c.string)
}

func (c *codec) moments(m *risk.SavedMoments) {
	c.float(&m.Memory.HalfLife)
	c.int(&m.Memory.Window)
	c.int(&m.Periods)
	c.float(&m.Weight)
	c.int(&m.Removed)
	c.matrix(&m.S)
}

func (c *codec) model(model **risk.Model) {
	if c.reading() {
		*model = &risk.Model{}
	}
	m := *model
	list(c, &m.Assets, c.int)
	list(c, &m.Factors, c.string)
	var exposures kernel.Matrix
	if m.Exposures != nil {
		exposures = kernel.View(m.Exposures)
	}
	via(c, &m.Exposures, exposures, c.matrix, kernel.Matrix.Dense)
	c.symmetric(&m.FactorCovariance)
	c.floats(&m.Specific)
	c.symmetric(&m.Covariance)
}

// matrix reads one that has no padding.
func (c *codec) matrix(m *kernel.Matrix) {
	if rows, cols := c.shape(m.Rows, m.Cols); c.reading() {
		*m = kernel.Matrix{Rows: rows, Cols: cols, Stride: cols, Data: make([]float64, rows*cols)}
	}
	for i := range m.Rows {
		c.raw(floatbytes.Bytes(m.Row(i)))
	}
}

// symmetric passes the upper triangle.
func (c *codec) symmetric(s **mat.SymDense) {
	size := 0
	if *s != nil {
		size = (*s).SymmetricDim()
	}
	if c.int(&size); size == 0 || c.reading() && (!c.holds(size) || !c.holds(size*size)) {
		return
	}
	if c.reading() {
		*s = mat.NewSymDense(size, nil)
	}
	raw := (*s).RawSymmetric()
	for i := range size {
		c.raw(floatbytes.Bytes(raw.Data[i*raw.Stride:][i:size]))
	}
}
