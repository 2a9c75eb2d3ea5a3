package hcl

import (
	"hyfa.dev/hyfa/core/signals"
)

func (d *decoder) characteristics(b *block) {
	d.declare(exposureBlocks, b.label, b.header)
	block := signals.Block{Name: b.label, Library: Library(), Every: signals.EveryMonth}
	every := oneOf(signals.EveryPeriod, signals.EveryWeek, signals.EveryMonth, signals.EveryQuarter, signals.EveryYear)
	b.read([]setting{
		optional("library", &block.Chosen, listOf(identifier)),
		optional("every", &block.Every, every),
		optional("standardize", &block.Standardize, standardize),
		optional("market", &block.Market, boolean),
	},
		blockType{name: "formulas", decode: formulasInto(&block.Formulas)},
		blockType{name: "inputs", decode: formulasInto(&block.Inputs)},
	)
	d.Study.Characteristics = append(d.Study.Characteristics, block)
}
