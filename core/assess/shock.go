package assess

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/saved"
	"hyfa.dev/hyfa/internal/near"
)

// benchmarkName may be shocked as a factor may, and so may saved.MarketGroup.
const benchmarkName = "benchmark"

// Shock is a return of a factor, of the market or of the benchmark. Set one of its two sizes.
type Shock struct {
	Name       string
	Return     float64
	Deviations float64 // standard deviations over the horizon
}

// ParseShock reads name=size, where the size is a return, as -10% or -0.1, or standard deviations, as -3sd.
func ParseShock(text string) (Shock, error) {
	at := strings.LastIndex(text, "=")
	s, size := Shock{Name: strings.TrimSpace(text[:max(at, 0)])}, strings.TrimSpace(text[at+1:])
	digits := strings.TrimRight(size, "%sd")
	x, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(digits), "−", "-", 1), 64)
	switch unit := size[len(digits):]; {
	case s.Name == "" || err != nil || math.IsNaN(x) || math.IsInf(x, 0):
	case unit == "%":
		s.Return = x / 100
		return s, nil
	case unit == "sd":
		s.Deviations = x
		return s, nil
	case unit == "" && math.Abs(x) >= 1:
		return s, risk.OptionErrorf("shock", "%q needs a unit: write %s%% for a return, or %[2]ssd for standard deviations",
			text, size)
	case unit == "":
		s.Return = x
		return s, nil
	}
	return s, risk.OptionErrorf("shock", "%q is not a name and a size, such as market=-10%% or size=-3sd", text)
}

// Scenario is shocks that happen together.
type Scenario struct {
	Shocks []Shock   // each with both sizes
	Moves  []float64 // by factor: the return to expect, given the shocks

	bets    []bet
	factors []int     // of each shock; −1 for a portfolio
	slopes  []float64 // the shocks' covariance, solved for their returns
}

// Shocked is what a scenario costs a book, as shares of its value. A gain is negative.
type Shocked struct {
	Together float64 // if all else moves as the model then expects
	Alone    float64 // if the other factors stand still; NaN if a portfolio is shocked
}

func (a *Assessment) newScenario(shocks []Shock) (*Scenario, error) {
	s := &Scenario{Moves: make([]float64, len(a.Model.Factors))}
	var deviations, scaled []float64
	for _, shock := range shocks {
		b, factor, err := a.target(shock.Name)
		if err != nil {
			return nil, risk.Blame(err, "shock")
		}
		deviation := math.Sqrt(b.variance())
		if deviation == 0 {
			return nil, risk.OptionErrorf("shock", "the model gives %s no variance, and so cannot say what moves with it",
				shock.Name)
		}
		shock.Return += shock.Deviations * a.Tails.overHorizon(deviation)
		shock.Deviations = shock.Return / a.Tails.overHorizon(deviation)
		s.Shocks, s.bets, s.factors = append(s.Shocks, shock), append(s.bets, b), append(s.factors, factor)
		deviations, scaled = append(deviations, deviation), append(scaled, shock.Return/deviation)
	}
	correlation := mat.NewSymDense(len(shocks), nil)
	for i, b := range s.bets {
		for j, other := range s.bets[:i+1] {
			correlation.SetSym(i, j, b.covariance(other)/deviations[i]/deviations[j])
		}
	}
	var root mat.Cholesky
	var solved mat.VecDense
	if !root.Factorize(correlation) || root.Cond() > 1e10 ||
		root.SolveVecTo(&solved, mat.NewVecDense(len(scaled), scaled)) != nil {
		return nil, risk.OptionErrorf("shock", "one of these is repeated, or follows from the others; leave it out")
	}
	s.slopes = floats.DivTo(scaled, solved.RawVector().Data, deviations)
	for i, b := range s.bets {
		floats.AddScaled(s.Moves, s.slopes[i], b.withFactors)
	}
	return s, nil
}

// target returns what a shock's name stands for, and its place if it is a factor.
func (a *Assessment) target(name string) (bet, int, error) {
	m := a.Model
	factor := slices.Index(m.Factors, name)
	if factor < 0 && name == saved.MarketGroup {
		factor = slices.IndexFunc(m.Factors, func(factor string) bool { return m.FactorGroups[factor] == name })
	}
	switch {
	case factor >= 0:
		return onFactor(m.Model, factor), factor, nil
	case name == saved.MarketGroup:
		return equalWeights(m.Model), -1, nil
	case name == benchmarkName && a.Benchmark != nil:
		return weigh(m.Model, a.Benchmark.Weights), -1, nil
	case name == benchmarkName:
		return bet{}, -1, fmt.Errorf("there is no %s to shock", name)
	}
	return bet{}, -1, fmt.Errorf("the model has no factor %q; %s",
		name, near.Hint(name, append([]string{saved.MarketGroup}, m.Factors...)))
}

func (s *Scenario) strike(b bet) (loss Shocked) {
	for i, shocked := range s.bets {
		loss.Together -= s.slopes[i] * b.covariance(shocked)
		if s.factors[i] < 0 {
			loss.Alone = math.NaN()
		} else {
			loss.Alone -= b.exposures[s.factors[i]] * s.Shocks[i].Return
		}
	}
	return loss
}
