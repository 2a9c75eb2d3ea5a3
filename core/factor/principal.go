package factor

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

const (
	filterDegree       = 6
	mostFilters        = 200
	principalTolerance = 1e-7 // of ‖S·v − λ·v‖ over λ
)

// Principal fits the k leading eigenpairs of S as factors, and leaves the rest of its diagonal as specific variance.
// The problem must have no gaps.
//
// It is subspace iteration on a few more directions than k, with a Chebyshev filter that damps all below the last.
// An iteration is one product with S.
func Principal(ctx context.Context, p risk.Problem, k int) (risk.Fit, error) {
	const typicalProducts = 20
	p.Engine = p.Kernel()
	moments, err := NewMoments(p, FormAuto, typicalProducts*(k+spare))
	if err != nil {
		return risk.Fit{}, err
	}
	assets, periods := moments.Diagonal.Cols, moments.rows.Rows
	if err := CheckSize(assets, periods, 0, k); err != nil {
		return risk.Fit{}, err
	}
	s := subspace{algebra: newAlgebra(p.Engine), moments: moments}
	defer s.close()
	if err := s.start(p.Start, min(k+spare, assets, periods)); err != nil {
		return risk.Fit{}, err
	}
	fit := risk.Fit{Iterations: 1}
	for filters := 0; !s.rotate(k); filters++ {
		if fit.Unconverged = filters == mostFilters; fit.Unconverged || ctx.Err() != nil {
			break
		}
		s.filter()
		fit.Iterations += filterDegree
	}

	loadings, specific := s.matrix(k, assets), s.matrix(1, assets)
	for j := range k {
		vector := s.vectors.Row(j)
		floats.ScaleTo(loadings.Row(j), math.Copysign(math.Sqrt(max(s.values[j], 0)), floats.Sum(vector)), vector)
	}
	s.ColumnDots(specific, loadings, loadings)
	for i, variance := range moments.Diagonal.Row(0) {
		specific.Data[i] = atLeast(variance-specific.Data[i], FloorShare*variance)
	}
	fit.Model = Parts{Assets: moments.Assets, Statistical: loadings, Specific: specific.Row(0)}.Model()
	fit.State = warmStart{assets: moments.covered(), loadings: s.vectors, specific: specific}.encode()
	fit.Warnings = FloorWarnings(p.History, specific.Row(0), moments)
	return fit, ctx.Err()
}

// subspace is the present guess at the leading eigenpairs of S.
type subspace struct {
	algebra
	moments         *Moments
	vectors, images kernel.Matrix // V, with orthonormal rows, and V·S
	values          []float64
}

func (s *subspace) start(state risk.State, size int) error {
	assets := s.moments.Diagonal.Cols
	s.vectors, s.images = s.matrix(size, assets), s.matrix(size, assets)
	if state != nil {
		earlier, err := s.decode(state)
		if err != nil {
			return err
		}
		// A new asset may bring a factor of its own, which no blend of the earlier vectors would point to.
		if earlier, known := s.align(earlier, s.moments.covered()); known == assets && earlier.loadings.Rows == size {
			s.orthonormalise(earlier.loadings)
			return nil
		}
	}
	s.orthonormalise((&frame{algebra: s.algebra, moments: s.moments}).sketch(size))
	return nil
}

func (s *subspace) orthonormalise(rows kernel.Matrix) {
	s.Mul(s.vectors, s.looseWhitener(s.gram(rows, rows)), rows)
}

// straightened returns a copy of the vectors that is orthonormal to the last few digits. Where S has fewer directions
// than there are vectors, it takes several passes for rounding errors to grow into the missing ones.
func (s *subspace) straightened() kernel.Matrix {
	const mostPasses, askew = 6, 1e-3
	basis := s.vectors
	for range mostPasses {
		gram := s.gram(basis, basis)
		basis = s.mul(s.looseWhitener(gram), basis)
		if addToDiagonal(gram, -1); floats.Norm(gram.Data, math.Inf(1)) < askew {
			break
		}
	}
	return basis
}

// rotate turns the vectors into the best guesses that their span holds, and reports whether the first k are done.
func (s *subspace) rotate(k int) bool {
	defer s.scope()()
	basis, images := s.straightened(), s.matrix(s.vectors.Rows, s.vectors.Cols)
	s.moments.Mul(images, basis)
	var rotation kernel.Matrix
	s.values, rotation = s.eigen(s.gram(basis, images))
	s.Mul(s.vectors, rotation, basis)
	s.Mul(s.images, rotation, images)
	const rounding = 1e-10
	miss := make([]float64, basis.Cols)
	for j, value := range s.values[:k] {
		floats.AddScaledTo(miss, s.images.Row(j), -value, s.vectors.Row(j))
		if !(math.Sqrt(floats.Dot(miss, miss)) <= principalTolerance*value+rounding*s.values[0]) {
			return false
		}
	}
	return true
}

// filter multiplies the vectors by the Chebyshev polynomial of S over [0, the last value], a root at a time.
func (s *subspace) filter() {
	defer s.scope()()
	last := max(s.values[len(s.values)-1], 0)
	for j := range filterDegree {
		if j > 0 {
			s.moments.Mul(s.images, s.vectors)
		}
		root := last * (1 - math.Cos(math.Pi*(float64(j)+0.5)/filterDegree)) / 2
		floats.AddScaled(s.images.Data, -root, s.vectors.Data)
		s.orthonormalise(s.images)
	}
}
