package signals

import (
	"fmt"
	"math"
)

const (
	mostRegressors = 10
	// What is left of a sum of squares, as a share of it, counts as rounding below this.
	negligible = 1e-12
)

// moments is one window's record of [powerSums]. In a regression, variable 0 is explained by the others.
type moments struct {
	*powerSums
	records      []float64
	shifts, sums int     // where the window's start in them
	n, perValue  float64 // the second is 1/n, since divisions would take most of the time

	weights  [mostRegressors + 1]float64                     // of the variables in the residual
	cholesky [mostRegressors + 1][mostRegressors + 1]float64 // with its diagonal inverted
}

// statistic compiles a rolling function of moments up to a degree. All of one window and variables share their sums.
func statistic(degree int, of func(*moments) float64) func(call) *node {
	return rolling(func(c call, s spans, args []*node) *node {
		if len(args) > mostRegressors+1 || len(args) < len(c.Args)-1 {
			return c.fail(fmt.Errorf("there must be from 1 to %d regressors", mostRegressors))
		}
		sums := c.node("sums "+s.name, c.on, []*node{c.present(s.within, args)}, func(n *node) {
			n.sums = &powerSums{variables: len(args)}
			n.run = func(w *worker, dst []float64, args [][]float64) { n.sums.run(w, dst, args[0], s) }
		})
		sums.sums.raise(degree)
		sums.width = sums.sums.width()
		least := float64(s.least)
		if degree == 0 {
			least = 0
		}
		return c.apply(fmt.Sprint(c.Op, least), c.on, func(w *worker, dst []float64, args [][]float64) {
			m, k, width := &w.moments, sums.sums.variables, sums.width
			m.powerSums, m.records = sums.sums, args[0]
			for i := range dst {
				if m.shifts, m.sums, m.n = i*width, i*width+k+1, m.records[i*width+k]; m.n >= least {
					m.perValue = 1 / m.n
					dst[i] = finite(of(m))
				} else {
					dst[i] = nan
				}
			}
		}, sums)
	})
}

func (m *moments) shift(v int) float64 { return m.records[m.shifts+v] }
func (m *moments) term(t int) float64  { return m.records[m.sums+t] }

func (m *moments) count() float64       { return m.n }
func (m *moments) sum() float64         { return m.n*m.shift(0) + m.term(0) }
func (m *moments) mean() float64        { return m.meanOf(0) }
func (m *moments) meanOf(v int) float64 { return m.shift(v) + m.term(v)/m.n }
func (m *moments) variance() float64    { return max(0, m.scatter(0, 0)) / (m.n - 1) }
func (m *moments) std() float64         { return math.Sqrt(m.variance()) }
func (m *moments) covariance() float64  { return m.scatter(1, 0) / (m.n - 1) }

func (m *moments) correlation() float64 {
	r := finite(m.scatter(1, 0) / math.Sqrt(m.scatter(0, 0)*m.scatter(1, 1)))
	if math.Abs(r) > 1 { // by rounding
		return math.Copysign(1, r)
	}
	return r
}

// scatter returns the sum of the products of two variables' deviations from their means, for i ≥ j.
func (m *moments) scatter(i, j int) float64 {
	return m.term(m.variables+i*(i+1)/2+j) - m.term(i)*m.term(j)*m.perValue
}

// fit regresses variable 0 on a constant and any others, sets the weights, and returns the residuals' sum of squares.
// That is NaN if the regressors are constant or collinear.
func (m *moments) fit() (unexplained float64) {
	l, k := &m.cholesky, m.variables
	total := m.scatter(0, 0)
	unexplained = total
	for i := 1; i < k; i++ {
		own, shared := m.scatter(i, i), m.scatter(i, 0)
		left := own
		for j := 1; j < i; j++ {
			s := m.scatter(i, j)
			for h := 1; h < j; h++ {
				s -= l[i][h] * l[j][h]
			}
			l[i][j] = s * l[j][j]
			left, shared = left-l[i][j]*l[i][j], shared-l[i][j]*l[0][j]
		}
		if !(left > negligible*own) {
			left = nan
		}
		l[i][i] = 1 / math.Sqrt(left)
		l[0][i] = shared * l[i][i]
		unexplained -= l[0][i] * l[0][i]
	}
	m.weights[0] = 1
	for i := k - 1; i > 0; i-- {
		s := -l[0][i]
		for j := i + 1; j < k; j++ {
			s -= l[j][i] * m.weights[j]
		}
		m.weights[i] = s * l[i][i]
	}
	if unexplained <= negligible*total {
		return 0
	}
	return unexplained
}

func (m *moments) slope() float64 {
	if m.variables == 2 {
		return m.scatter(1, 0) / m.scatter(1, 1)
	}
	m.fit()
	return -m.weights[1]
}

func (m *moments) slopeSum() (total float64) {
	m.fit()
	for _, weight := range m.weights[1:m.variables] {
		total -= weight
	}
	return total
}

func (m *moments) intercept() (mean float64) {
	m.fit()
	for v, weight := range m.weights[:m.variables] {
		mean += weight * m.meanOf(v)
	}
	return mean
}

func (m *moments) r2() float64          { return 1 - m.fit()/m.scatter(0, 0) }
func (m *moments) residualStd() float64 { return math.Sqrt(m.fit() / (m.n - 1)) }

// shape returns the residuals' third and fourth central moments, in units of the second, as far as their terms are
// there. Without regressors, the residuals are the variable.
func (m *moments) shape() (third, fourth float64) {
	second := m.fit() / m.n
	var raw [5]float64 // about the pivot, by degree
	for t, term := range m.terms {
		part := term.orderings * m.term(t)
		for _, v := range term.variables {
			part *= m.weights[v]
		}
		raw[len(term.variables)] += part
	}
	r1, r2, r3, r4 := raw[1]*m.perValue, raw[2]*m.perValue, raw[3]*m.perValue, raw[4]*m.perValue
	return (r3 - r1*(3*r2-2*r1*r1)) / (second * math.Sqrt(second)),
		(r4 - r1*(4*r3-r1*(6*r2-3*r1*r1))) / (second * second)
}

// skew and kurt are adjusted for the sample's size, as in pandas and spreadsheets.
func (m *moments) skew() float64 {
	third, _ := m.shape()
	return third * math.Sqrt(m.n*(m.n-1)) / (m.n - 2)
}

func (m *moments) kurt() float64 {
	_, fourth := m.shape()
	return ((m.n+1)*fourth - 3*(m.n-1)) * (m.n - 1) / ((m.n - 2) * (m.n - 3))
}
