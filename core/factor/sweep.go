package factor

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// batchRows is how many changes, or periods, go through the kernel together.
const batchRows = 48

// sweepInput is what the sweeps of one posterior share.
type sweepInput struct {
	engine      *kernel.Engine
	weights     []float64
	loadings    kernel.Matrix // k×m
	precision   []float64
	whole       kernel.Matrix // Mₜ with nothing missing
	projections kernel.Matrix // n×k: Mₜ·zₜ
	scores      kernel.Matrix // n×k, to fill
	forStep     bool
}

// sweep computes the posterior over one stretch.
type sweep struct {
	*sweepInput
	stretch

	moments, uncertainty kernel.Matrix // running sums
	logDet, explained    float64

	// missed is (Σ wₜ·(Vₜ + zₜ·zₜᵀ))·cᵢ over the periods in which each of the stretch's assets is missing:
	// the running moments times cᵢ where it comes back, less that where it left. So no Gᵢ is ever formed.
	missed kernel.Matrix

	own         kernel.Matrix // the assets' loadings, an asset to a row
	m, v        kernel.Matrix
	ownLogDet   float64       // ln|Mₜ|
	left, right kernel.Matrix // room for a batch
}

func (a algebra) newSweep(input *sweepInput, s stretch) sweep {
	k := input.loadings.Rows
	return sweep{
		sweepInput: input, stretch: s,
		moments: a.matrix(k, k), uncertainty: a.matrix(k, k), m: a.corner(input.whole, 0, 0), v: a.matrix(k, k),
		own: a.matrix(len(s.assets), k), missed: a.matrix(len(s.assets), k),
		left: a.matrix(batchRows, k), right: a.matrix(batchRows, k),
	}
}

func (s *sweep) run() {
	for j := range s.loadings.Rows {
		row := s.loadings.Row(j)
		for place, asset := range s.assets {
			s.own.Set(place, j, row[asset])
		}
	}
	changes := s.changes
	for t := s.first; ; {
		count := 0
		for count < len(changes) && int(changes[count].period) == t {
			count++
		}
		for from := 0; from < count; from += batchRows {
			s.apply(changes[from:min(from+batchRows, count)], t)
		}
		if t == s.end {
			return
		}
		if t == s.first || !s.updateInverse(changes[:count]) {
			copy(s.v.Data, s.m.Data)
			s.ownLogDet = s.engine.Invert(s.v)
		}
		next := s.end
		if changes = changes[count:]; len(changes) > 0 {
			next = int(changes[0].period)
		}
		s.infer(t, next)
		t = next
	}
}

// apply takes in the changes that come just before period t.
func (s *sweep) apply(changes []change, t int) {
	loadings, product := s.left.Slice(0, len(changes)), s.right.Slice(0, len(changes))
	for i, c := range changes {
		copy(loadings.Row(i), s.own.Row(int(c.asset)))
	}
	if t < s.end {
		for i, c := range changes {
			floats.ScaleTo(product.Row(i), c.sign()*s.precision[s.assets[c.asset]], loadings.Row(i))
		}
		s.engine.TMulAdd(s.m, loadings, product)
	}
	if t > s.first && s.forStep {
		s.engine.Mul(product, loadings, s.moments)
		for i, c := range changes {
			floats.AddScaled(s.missed.Row(int(c.asset)), c.sign(), product.Row(i))
		}
	}
}

// updateInverse carries Vₜ through a few changes by Sherman and Morrison's formula, each for k² in place of k³ for all.
// It reports false, and may spoil Vₜ, where inverting afresh is about as quick or keeps more digits.
func (s *sweep) updateInverse(changes []change) bool {
	const fewestFactors, factorsPerChange, widestRatio = 24, 3, 4.0
	if s.v.Rows < max(fewestFactors, factorsPerChange*len(changes)) {
		return false
	}
	pull, scaled := s.left.Slice(0, 1), s.right.Slice(0, 1)
	for _, c := range changes {
		loadings := s.own.Slice(int(c.asset), int(c.asset)+1)
		s.engine.Mul(pull, loadings, s.v)
		precision := c.sign() * s.precision[s.assets[c.asset]]
		ratio := 1 + precision*kernel.Dot(loadings.Row(0), pull.Row(0)) // of |Mₜ| after and before
		if !(ratio > 1/widestRatio && ratio < widestRatio) {
			return false
		}
		floats.ScaleTo(scaled.Row(0), -precision/ratio, pull.Row(0))
		s.engine.TMulAdd(s.v, pull, scaled)
		s.ownLogDet += math.Log(ratio)
	}
	return true
}

func (c change) sign() float64 {
	if c.back {
		return 1
	}
	return -1
}

// infer handles the periods first, …, end−1, which have the same gaps.
func (s *sweep) infer(first, end int) {
	weight := floats.Sum(s.weights[first:end])
	s.logDet += weight * s.ownLogDet
	floats.AddScaled(s.uncertainty.Data, weight, s.v.Data)
	floats.AddScaled(s.moments.Data, weight, s.v.Data)
	for from := first; from < end; from += batchRows {
		to := min(from+batchRows, end)
		scores, projections, weighted := s.scores.Slice(from, to), s.projections.Slice(from, to), s.left.Slice(0, to-from)
		s.engine.Mul(scores, projections, s.v)
		for i, weight := range s.weights[from:to] {
			floats.ScaleTo(weighted.Row(i), weight, scores.Row(i))
		}
		s.explained += floats.Dot(weighted.Data, projections.Data)
		s.engine.TMulAdd(s.moments, scores, weighted)
	}
}
