package screen

import "hyfa.dev/hyfa/internal/codec"

// Pass lays out all that a backtest reads of the tape. It is no stored format: only the same build reads it.
func (t *Tape) Pass(c *codec.Codec) {
	codec.List(c, &t.Amendments, func(a *Amendment) {
		for _, number := range []*int{&a.Known, &a.Period, &a.Asset, &a.Span} {
			c.Int(number)
		}
		c.Float(&a.Return)
	})
	codec.List(c, &t.Moves, func(m *Move) {
		c.Int(&m.Known)
		c.Int(&m.Asset)
		c.Bool(&m.In)
	})
	c.Bool(&t.Ragged)
	codec.List(c, &t.unscored, func(assets *[]int32) {
		codec.List(c, assets, func(asset *int32) {
			codec.Via(c, asset, int(*asset), c.Int, func(n int) int32 { return int32(n) })
		})
	})
}
