package state

import (
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/codec"
)

// pass is the stored format. Any change here, or in what it calls, needs a new version,
// and must still read the old ones.
func (s *State) pass(c *codec.Codec) {
	c.String(&s.Model)
	codec.List(c, (*[]Setting)(&s.Settings), func(setting *Setting) {
		c.String(&setting.Name)
		c.String(&setting.Value)
	})
	codec.List(c, &s.Files, func(f *File) {
		c.String(&f.Name)
		c.Bytes(&f.SHA256)
	})
	codec.List(c, &s.Ledger.Dates, c.Date)
	codec.List(c, &s.Ledger.Sources, func(source *Source) {
		c.String(&source.Name)
		codec.List(c, &source.Marks, func(m *Mark) {
			c.Word(&m.Exact)
			c.Float(&m.Near)
		})
	})
	s.Checkpoint.Pass(c)
	codec.List(c, &s.Axes.Assets, c.String)
	codec.List(c, &s.Axes.Factors, func(a *Axis) {
		c.Bool(&a.Dormant)
		c.Floats(&a.Exposures)
	})
	c.Matrix(&s.Axes.Turn)
	codec.List(c, (*[]data.Archived)(&s.Archive), func(a *data.Archived) { passArchived(c, a) })
}

func passArchived(c *codec.Codec, a *data.Archived) {
	c.String(&a.Source)
	codec.List(c, &a.Dates, c.Date)
	codec.List(c, &a.Columns, c.String)
	c.Matrix(&a.Values)
	c.Bool(&a.Intraday)
	c.Floats(&a.Scales)
	codec.List(c, &a.Assets, c.String)
	codec.List(c, &a.Labels, c.String)
}
