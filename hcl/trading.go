package hcl

import (
	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
)

// trading returns the settings that the jobs which trade have in common.
func trading(dst *core.Trading) []setting {
	return []setting{
		optional("from", &dst.From, date),
		optional("to", &dst.To, date),
		optional("rebalance_every", &dst.RebalanceEvery, whole(1)),
		optional("cost", &dst.Cost, number),
	}
}

// weights describes a block that names a file of holdings.
func (d *decoder) weights(name string, dst **data.Weights) blockType {
	return blockType{name: name, decode: func(b *block) {
		weights := &data.Weights{}
		b.read(append(d.source(&weights.Source, &weights.Column),
			optional("unit", &weights.Unit, oneOf(data.InFractions, data.InPercent, data.InValues)),
			optional("nav", &weights.NAV, positive),
		))
		*dst = weights
	}}
}
