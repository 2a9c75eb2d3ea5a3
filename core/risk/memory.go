package risk

import "math"

// DefaultHalfLife is the half-life, in periods, of a model that states no memory.
const DefaultHalfLife = 200

// halfLivesKept is the age at which a weight drops below the precision of a float64.
const halfLivesKept = 53

// Memory says how much each past period weighs. At most one field is set; with neither, the half-life is
// DefaultHalfLife.
type Memory struct {
	HalfLife float64 // a period's weight is 0.5^(age/HalfLife)
	Window   int     // the last Window periods weigh the same, and older ones nothing
}

// Check reports a memory that has no meaning.
func (m Memory) Check() error {
	switch {
	case m.HalfLife != 0 && m.Window != 0:
		return OptionErrorf("window", "set either half_life or window, not both")
	case m.HalfLife < 0 || math.IsNaN(m.HalfLife) || math.IsInf(m.HalfLife, 0):
		return OptionErrorf("half_life", "must be a positive number of periods")
	case m.Window < 0:
		return OptionErrorf("window", "must be a positive number of periods")
	}
	return nil
}

// Decay returns the ratio of a period's weight to that of the next.
func (m Memory) Decay() float64 {
	if m.Window > 0 {
		return 1
	}
	return math.Exp2(-1 / m.halfLife())
}

// Reach returns how many of the latest periods have any weight, out of the given number.
func (m Memory) Reach(periods int) int {
	if m.Window > 0 {
		return min(periods, m.Window)
	}
	return int(min(float64(periods), math.Ceil(halfLivesKept*m.halfLife())))
}

// Weights returns the weights of the latest Reach(periods) periods, oldest first. The newest is 1.
func (m Memory) Weights(periods int) []float64 {
	weights := make([]float64, m.Reach(periods))
	weight, decay := 1.0, m.Decay()
	for t := len(weights) - 1; t >= 0; t-- {
		weights[t] = weight
		weight *= decay
	}
	return weights
}

func (m Memory) halfLife() float64 {
	if m.HalfLife == 0 {
		return DefaultHalfLife
	}
	return m.HalfLife
}
