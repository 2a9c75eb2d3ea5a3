package conformance

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/risk"
)

// tolerance is the share of √(Ωᵢᵢ·Ωⱼⱼ) by which Ωᵢⱼ may move when only rounding should tell two problems apart.
// An iteration may then stop a step sooner or later, on a likelihood that is nearly flat.
const tolerance = 0.02

// covariance is a model's Ω, by the names of the assets.
type covariance struct {
	assets []string // sorted
	at     func(a, b string) float64
}

// covarianceOf divides the model's entries by scale².
func covarianceOf(model *risk.Model, m market, scale float64) covariance {
	dense, places := model.Dense(), map[string]int{}
	c := covariance{at: func(a, b string) float64 { return dense.At(places[a], places[b]) / (scale * scale) }}
	for place, asset := range model.Covered() {
		c.assets, places[m.assets[asset]] = append(c.assets, m.assets[asset]), place
	}
	slices.Sort(c.assets)
	return c
}

// within reports the entry of got that is furthest from want, if it is beyond the given share.
func within(share float64, got, want covariance) error {
	if !slices.Equal(got.assets, want.assets) {
		return fmt.Errorf("the model covers the assets %v, and before it covered %v", got.assets, want.assets)
	}
	var worstA, worstB string
	worst := 0.0
	for i, a := range want.assets {
		for _, b := range want.assets[:i+1] {
			if off := math.Abs(got.at(a, b)-want.at(a, b)) / math.Sqrt(want.at(a, a)*want.at(b, b)); off > worst {
				worst, worstA, worstB = off, a, b
			}
		}
	}
	if worst <= share {
		return nil
	}
	before, now := want.at(worstA, worstB), got.at(worstA, worstB)
	if share == 0 {
		return fmt.Errorf("the covariance of %s and %s went from %v to %v, and must be the same to the bit",
			worstA, worstB, before, now)
	}
	return fmt.Errorf("the covariance of %s and %s went from %.6g to %.6g, by %.3g of their volatilities' product; "+
		"%v is allowed", worstA, worstB, before, now, worst, share)
}

// identical reports any difference between two fits of the market that a later result could show.
func identical(m market, got, want fitted) error {
	if err := within(0, covarianceOf(got.Model, m, 1), covarianceOf(want.Model, m, 1)); err != nil {
		return err
	}
	if got.Loglik != want.Loglik {
		return fmt.Errorf("the in-sample log-likelihood went from %v to %v", want.Loglik, got.Loglik)
	}
	return sameState(got.State, want.State)
}

func sameState(got, want risk.State) error {
	if bytes.Equal(got, want) {
		return nil
	}
	first := 0
	for first < min(len(got), len(want)) && got[first] == want[first] {
		first++
	}
	return fmt.Errorf("the state of %d bytes became one of %d that differs from byte %d", len(want), len(got), first)
}
