package track_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/track"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// normal returns the paper's Λ, Xᵀ·Λ·X and Xᵀ·Λ·y.
func normal(x *mat.Dense, y []float64) (lambda *mat.DiagDense, gram *mat.Dense, right []float64) {
	lambda = mat.NewDiagDense(len(y), nil)
	for t := range y {
		lambda.SetDiag(t, 2/(1+math.Exp(1-2*float64(t+1)/float64(len(y)))))
	}
	return lambda, rt.Mul(x.T(), lambda, x), rt.Mul(x.T(), lambda, mat.NewVecDense(len(y), y)).RawMatrix().Data
}

// onSimplex minimises wᵀ·a·w − 2·bᵀ·w by moving weight between pairs.
func onSimplex(a *mat.Dense, b []float64) []float64 {
	w := slices.Repeat([]float64{1 / float64(len(b))}, len(b))
	for range 300 {
		for i := range w {
			for j := range i {
				slope := b[i] - floats.Dot(a.RawRowView(i), w) - b[j] + floats.Dot(a.RawRowView(j), w)
				step := min(max(slope/(a.At(i, i)+a.At(j, j)-2*a.At(i, j)), -w[i]), w[j])
				w[i], w[j] = w[i]+step, w[j]-step
			}
		}
	}
	return w
}

// grouped returns three groups of assets, each a factor plus noise that grows from one member to the next.
func grouped(periods, members int) track.Problem {
	factors, noise := rt.Normals(1, periods, 4), rt.Normals(2, periods, 3*members)
	p := track.Problem{Returns: kernel.NewMatrix(periods, 3*members), Index: make([]float64, periods), Names: 3 * members}
	for t := range periods {
		for i, z := range noise.RawRowView(t) {
			p.Returns.Set(t, i, 0.01*(factors.At(t, i%3)+z*(0.1+0.2*float64(i/3)/float64(members))))
		}
		p.Index[t] = 0.01 * floats.Dot(factors.RawRowView(t), []float64{0.5, 0.3, 0.2, 0.2})
	}
	return p
}

func TestClusteringTakesTheCentralAssetsOfEachGroup(t *testing.T) {
	p := grouped(80, 20)
	s := solve(t, track.Cluster, p)
	rt.Equal(t, "the clusters", s.Details["clusters"], 3)
	var want []int
	for group := range 3 {
		points, centre, distances := make([][]float64, 20), make([]float64, 80), make([]float64, 20)
		for a := range points {
			points[a] = mat.Col(nil, group+3*a, p.Returns.Dense())
			floats.AddConst(-floats.Min(points[a]), points[a])
			floats.Scale(1/floats.Max(points[a]), points[a])
			floats.AddScaled(centre, 1.0/20, points[a])
		}
		for a, point := range points {
			distances[a] = floats.Distance(point, centre, 2)
		}
		order := make([]int, 20)
		floats.Argsort(distances, order)
		for a := 0; floats.Sum(distances[:a]) < 0.1*floats.Sum(distances); a++ {
			want = append(want, group+3*order[a])
		}
	}
	slices.Sort(want)
	rt.Equal(t, "the names", held(s.Weights), want)
}

func TestTheRidgeIsThatOfLeastGCV(t *testing.T) {
	p := grouped(80, 20)
	s := solve(t, track.Cluster, p)
	names := held(s.Weights)
	chosen := kernel.NewMatrix(80, len(names))
	chosen.Gather(p.Returns, names)
	x := chosen.Dense()
	lambda, gram, right := normal(x, p.Index)
	fit := func(rho float64) ([]float64, float64) {
		ridged := rt.Plus(gram, rho, rt.Identity(len(names)))
		w, hat := onSimplex(ridged, right), rt.Mul(x, rt.Inverse(ridged), x.T(), lambda)
		miss := floats.Distance(rt.Mul(x, mat.NewVecDense(len(w), w)).RawMatrix().Data, p.Index, 2)
		return w, math.Pow(miss/(1-mat.Trace(hat)/80), 2) / 80
	}
	want, least := fit(s.Details["ridge"])
	for a, i := range names {
		rt.Near(t, "a weight", s.Weights[i], want[a], 1e-8)
	}
	for _, step := range []float64{-3, -1, -0.25, 0.25, 1, 3} {
		if _, score := fit(s.Details["ridge"] * math.Pow(10, step)); score < least {
			t.Errorf("10^%v times the penalty has a GCV of %v, below %v", step, score, least)
		}
	}
}

func TestTheLassoMatchesCoordinateDescent(t *testing.T) {
	p, _ := capitalised(1, 90, 40, 8)
	s := solve(t, track.Lasso, p)
	_, gram, right := normal(p.Returns.Dense(), p.Index)
	descend := func(penalty float64) []float64 {
		w := make([]float64, 40)
		for range 500 {
			for i := range w {
				w[i] = max(0, w[i]+(right[i]-penalty/2-floats.Dot(gram.RawRowView(i), w))/gram.At(i, i))
			}
		}
		return floats.ScaleTo(w, 1/floats.Sum(w), w)
	}
	rt.Near(t, "the distance", floats.Distance(s.Weights, descend(s.Details["penalty"]), 1), 0, 1e-8)
	rt.Equal(t, "the names", len(held(s.Weights)), 8)
	rt.Equal(t, "the names under a penalty a little lower", len(held(descend(0.998*s.Details["penalty"]))), 9)
}
