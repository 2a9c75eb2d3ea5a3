package conformance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"hyfa.dev/hyfa/core/risk"
)

// Of the assets in a market with gaps, the first few each have a story. Of the rest, every third is patchy.
const (
	listedLate = iota
	delisted
	halted
	newborn // with one return
	stories
)

// patchyShare of a patchy asset's returns are missing.
const patchyShare = 0.5

func patchy(asset int) bool { return asset >= stories && asset%3 == 0 }

// gaps wants a model of at least the complete assets, in which a missing return has not counted as zero.
func gaps(t *trial) error {
	if !t.component.Gaps {
		return skip("it does not declare the Gaps capability, so it is never given a missing return")
	}
	m, complete, err := t.usualFit()
	if err != nil {
		return err
	}
	ragged, err := t.fitCold(m.withGaps(t.Seed))
	if err != nil {
		return during(err, "with late listings, a delisting, a halt and scattered gaps")
	}
	got, want := covarianceOf(ragged.Model, m, 1), covarianceOf(complete.Model, m, 1)
	var ratios, count float64
	for _, asset := range complete.Model.Covered() {
		name := m.assets[asset]
		switch covered := slices.Contains(got.assets, name); {
		case !covered && asset >= stories && !patchy(asset):
			return fmt.Errorf("with gaps in other assets, the model leaves out %s, which has all %d returns",
				name, m.returns.Rows)
		case covered && patchy(asset):
			ratios, count = ratios+got.at(name, name)/want.at(name, name), count+1
		}
	}
	const mostRatio = 1.4
	if count == 0 {
		t.note("it leaves out assets that lack half their returns, for hyfa to fill in")
	} else if ratio := ratios / count; ratio > mostRatio || ratio < 1/mostRatio {
		return fmt.Errorf("with %v%% of their returns missing at random, %v assets get %.2f times the variance "+
			"that they had with all; a missing return is not zero", 100*patchyShare, count, ratio)
	}
	return nil
}

func (m market) withGaps(seed uint64) market {
	const haltPeriods = 5
	random, periods := rand.New(rand.NewPCG(seed, 2)), m.returns.Rows
	m.returns = m.returns.Clone()
	remove := func(asset, from, to int) (sum float64) {
		for period := from; period < to; period++ {
			sum += m.returns.At(period, asset)
			m.returns.Set(period, asset, math.NaN())
		}
		return sum
	}
	remove(listedLate, 0, periods/2)
	remove(delisted, 3*periods/4, periods)
	remove(newborn, 0, periods-1)
	resumed := periods / 2
	overHalt := remove(halted, resumed+1-haltPeriods, resumed+1)
	m.spans = []risk.Cell{{Period: resumed, Asset: halted, Return: overHalt, Span: haltPeriods}}
	for asset := range m.assets {
		for period := range periods {
			if patchy(asset) && random.Float64() < patchyShare {
				remove(asset, period, period+1)
			}
		}
	}
	return m
}
