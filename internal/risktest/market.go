// Package risktest serves tests with small seeded markets, and with the textbook's dense formulas to hold the fast
// ones against. The formulas share no code with what they check.
package risktest

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Market is returns with static exposures, which a test may change before it uses them.
type Market struct {
	Returns   *mat.Dense // periods × assets
	Exposures *mat.Dense // assets × factors; may be nil
}

// Draw returns a Gaussian market driven by given and hidden factors, of which there must be at least one.
func Draw(seed uint64, periods, assets, given, hidden int) Market {
	loadings, returns := Normals(3*seed, assets, given+hidden), &mat.Dense{}
	returns.Mul(Normals(3*seed+1, periods, given+hidden), loadings.T())
	noise := Normals(3*seed+2, periods, assets)
	returns.Apply(func(t, i int, v float64) float64 { return 0.005 * (v + float64(2+i%3)/2*noise.At(t, i)) }, returns)
	if given == 0 {
		return Market{Returns: returns}
	}
	return Market{returns, mat.DenseCopyOf(loadings.Slice(0, assets, 0, given))}
}

// Normals returns a matrix of standard normal numbers.
func Normals(seed uint64, rows, cols int) *mat.Dense {
	random, m := rand.New(rand.NewPCG(seed, 0)), mat.NewDense(rows, cols, nil)
	m.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, m)
	return m
}

// Dates returns n consecutive days from 2020-01-01.
func Dates(n int) []time.Time {
	dates := make([]time.Time, n)
	for t := range dates {
		dates[t] = time.Date(2020, 1, 1+t, 0, 0, 0, 0, time.UTC)
	}
	return dates
}

// Names returns prefix0, prefix1, …
func Names(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}

// Candidates returns candidates c0, c1, … with the given numbers of columns.
func Candidates(columns ...int) []risk.Candidate {
	candidates := make([]risk.Candidate, len(columns))
	for i, name := range Names("c", len(columns)) {
		candidates[i] = risk.Candidate{Name: name, Columns: Names(name+"_", columns[i])}
	}
	return candidates
}

// Head returns the market's first periods.
func (m Market) Head(periods int) Market {
	return Market{mat.DenseCopyOf(m.Returns.Slice(0, periods, 0, m.Returns.RawMatrix().Cols)), m.Exposures}
}

// Update returns the whole market, with assets a0, a1, … and a candidate f0, f1, … for each exposure.
func (m Market) Update() risk.Update {
	periods, assets := m.Returns.Dims()
	u := risk.Update{Assets: Names("a", assets), Dates: Dates(periods), Returns: kernel.FromGonum(m.Returns)}
	if m.Exposures != nil {
		exposures := &risk.Exposures{Values: kernel.FromGonum(m.Exposures.T())}
		for _, name := range Names("f", exposures.Values.Rows) {
			exposures.Candidates = append(exposures.Candidates, risk.Candidate{Name: name, Columns: []string{name}})
		}
		u.Exposures = []*risk.Exposures{exposures}
	}
	return u
}

// Problem returns a cold fit on the whole market and all its exposures, with the default memory.
func (m Market) Problem(t testing.TB) risk.Problem {
	t.Helper()
	p := risk.Problem{History: &risk.History{}}
	Check(t, p.History.Apply(m.Update()))
	if e := p.History.Exposures(); e != nil {
		p.Set = risk.FullSet(len(e.Candidates))
	}
	return p
}

// Panel returns the market under the names that Update gives it.
func (m Market) Panel(t testing.TB) *data.Panel {
	t.Helper()
	periods, assets := m.Returns.Dims()
	panel, err := data.NewPanel(Dates(periods), Names("a", assets), m.Returns)
	Check(t, err)
	if m.Exposures != nil {
		Check(t, panel.AddExposures(data.Exposures{
			Name: "given", Assets: panel.Assets, Columns: Names("f", m.Exposures.RawMatrix().Cols),
			Values: m.Exposures, Standardize: data.AsGiven,
		}))
	}
	return panel
}
