package qp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// check reports input that has no meaning.
func (p Problem) check() error {
	if err := p.checkRisk(); err != nil {
		return err
	}
	n := p.Risk.Size()
	problems := []error{
		checkVector("the centre", p.Center, n, 0),
		checkVector("the linear term", p.Linear, n, 0),
		checkVector(p.lowerName(), p.Lower, n, -1),
		checkVector(p.upperName(), p.Upper, n, 1),
	}
	for _, l := range p.Limits {
		problems = append(problems, checkVector(l.Name, l.Coefficients, n, 0))
		if !allowed(l.Lower, -1) || !allowed(l.Upper, 1) {
			problems = append(problems, fmt.Errorf("%s cannot run from %g to %g", l.Name, l.Lower, l.Upper))
		}
	}
	for _, d := range p.Distances {
		problems = append(problems, checkVector(d.Name, d.From, n, 0))
		if d.Cost < 0 || !allowed(d.Cost, 0) {
			problems = append(problems, fmt.Errorf("the cost of %s must be finite and at least 0, not %g", d.Name, d.Cost))
		}
		if !(d.Max >= 0) {
			problems = append(problems, fmt.Errorf("the limit on %s must be at least 0, not %g", d.Name, d.Max))
		}
	}
	return errors.Join(problems...)
}

// checkRisk checks shapes and specific variances. The rest is checked as it is factorised.
func (p Problem) checkRisk() error {
	m := p.Risk
	if m == nil || m.Size() == 0 {
		return errors.New("there are no assets to weigh")
	}
	if m.Covariance != nil {
		return nil
	}
	for i, v := range m.Specific {
		if v < 0 || !allowed(v, 0) {
			return fmt.Errorf("the specific variance of asset %d is %g", i+1, v)
		}
	}
	if m.Exposures == nil {
		return nil
	}
	if n, k := m.Exposures.Dims(); n != m.Size() || m.FactorCovariance == nil || k != m.FactorCovariance.SymmetricDim() {
		return fmt.Errorf("exposures of %d×%d do not fit the model's variances", n, k)
	}
	return nil
}

func checkVector(name string, x []float64, n, infinity int) error {
	if x != nil && len(x) != n {
		return fmt.Errorf("%s has %d values for %d assets", name, len(x), n)
	}
	for i, v := range x {
		if !allowed(v, infinity) {
			return fmt.Errorf("%s is %g for asset %d", name, v, i+1)
		}
	}
	return nil
}

// allowed reports whether v is finite, or the infinity of the given sign.
func allowed(v float64, infinity int) bool {
	return v-v == 0 || infinity != 0 && math.IsInf(v, infinity)
}

func (p Problem) lowerName() string { return cmp.Or(p.LowerName, "the lower bounds") }
func (p Problem) upperName() string { return cmp.Or(p.UpperName, "the upper bounds") }
