package data

import (
	"fmt"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

const marketName = "market"

// block is a Block that was read and aligned with a panel. Its values stay as given until a View asks for a date.
type block struct {
	Block
	timeline
	candidates []string

	values kernel.Matrix // exposures: a row for each row given, a column for each candidate but the market
	labels []string      // industries: one for each row given
}

func newExposureBlock(spec Block, names []string, values kernel.Matrix) *block {
	if spec.Market {
		names = slices.Concat([]string{marketName}, names)
	}
	return &block{Block: spec, candidates: names, values: values}
}

// setting returns the place of the block in a study.
func (b Block) setting() []string {
	if b.Industries {
		return []string{"industries", b.Name}
	}
	return []string{"exposures", b.Name}
}

func (b Block) String() string { return fmt.Sprintf("%s %q", b.setting()[0], b.Name) }

// checkNames makes sure that every block and every candidate can be told from the others by name.
func (p *Panel) checkNames(b *block) error {
	for _, other := range p.blocks {
		if other.Name == b.Name {
			return &risk.SettingError{Err: fmt.Errorf("%v has the same name; rename one", other.Block)}
		}
	}
	for i := range b.candidates {
		if err := p.checkCandidate(b, i); err != nil {
			if b.Market && i == 0 {
				return risk.OptionErrorf("market", "%w; remove market = true", err)
			}
			return fmt.Errorf("%w; rename or remove it here", err)
		}
	}
	return nil
}

func (p *Panel) checkCandidate(b *block, i int) error {
	name := b.candidates[i]
	if risk.IsStatistical(name) {
		return fmt.Errorf("the name %q is kept for a statistical factor", name)
	}
	if slices.Contains(b.candidates[i+1:], name) {
		return fmt.Errorf("%v has two factors named %q", b.Block, name)
	}
	for _, other := range p.blocks {
		if slices.Contains(other.candidates, name) {
			return fmt.Errorf("%v already has a factor named %q", other.Block, name)
		}
	}
	return nil
}
