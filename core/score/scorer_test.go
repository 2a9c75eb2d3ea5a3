package score_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/score"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func drawModel(seed uint64, assets, factors int) *risk.Model {
	model := &risk.Model{Specific: rt.Normals(seed, 1, assets).RawRowView(0)}
	for i, z := range model.Specific {
		model.Specific[i] = math.Exp(z)
	}
	if factors > 0 {
		model.Factors, model.Exposures = rt.Names("f", factors), rt.Normals(seed+1, assets, factors)
		model.FactorCovariance = mat.NewSymDense(factors, nil)
		model.FactorCovariance.SymOuterK(0.3, rt.Normals(seed+2, factors, factors))
	}
	return model
}

func gaussianOf(t testing.TB, model *risk.Model) *factor.Gaussian {
	g, err := factor.NewGaussian(kernel.New(1), model)
	rt.Check(t, err)
	return g
}

func drawsOf(names []string) *score.Draws {
	draws := &score.Draws{}
	for _, name := range names {
		draws.Add(name)
	}
	return draws
}

// everyAsset is an outcome in which each asset is in one of a few industries, or in none.
func everyAsset(returns []float64, industries int) score.Outcome {
	o := score.Outcome{Columns: risk.FullSet(len(returns)).Candidates, Returns: returns}
	for i := range returns {
		o.Industries = append(o.Industries, i%(industries+1)-1)
	}
	return o
}

// leastVariance minimises wᵀ·Ω·w subject to A·w = b.
func leastVariance(omega mat.Matrix, a []float64, b ...float64) []float64 {
	constraints, inverse := mat.NewDense(len(b), len(a)/len(b), a), rt.Inverse(omega)
	multipliers := rt.Mul(rt.Inverse(rt.Mul(constraints, inverse, constraints.T())), mat.NewDense(len(b), 1, b))
	return mat.Col(nil, 0, rt.Mul(inverse, constraints.T(), multipliers))
}

func textbookWeights(omega mat.Matrix, draws *score.Draws, o score.Outcome) (weights [score.Families][][]float64) {
	size := len(o.Columns)
	add := func(family score.Family, w []float64, gross float64) []float64 {
		w = floats.ScaleTo(make([]float64, size), gross/floats.Norm(w, 1), w)
		weights[family] = append(weights[family], w)
		return w
	}
	ones, industries := slices.Repeat([]float64{1}, size), map[int][]float64{}
	for i, column := range o.Columns {
		add(score.Assets, mat.Row(nil, i, rt.Identity(size)), 1)
		if label := o.Industries[column]; label >= 0 {
			if industries[label] == nil {
				industries[label] = make([]float64, size)
			}
			industries[label][i] = 1
		}
	}
	for _, members := range industries {
		add(score.Industry, members, 1)
	}
	add(score.Equal, ones, 1)
	weights[score.MinVar] = [][]float64{leastVariance(omega, ones, 1)}
	for p := range score.Portfolios {
		var sizes, alpha []float64
		for _, column := range o.Columns {
			sizes, alpha = append(sizes, draws.Sizes[p][column]), append(alpha, draws.Signals[p][column])
		}
		add(score.Random, sizes, 1)
		centred := slices.Clone(alpha)
		floats.AddConst(-floats.Sum(alpha)/float64(size), centred)
		bet := floats.Dot(alpha, add(score.LongShort, centred, 2))
		weights[score.Optimised] = append(weights[score.Optimised], leastVariance(omega, slices.Concat(alpha, ones), bet, 0))
	}
	return weights
}

func textbookTally(omega mat.Matrix, portfolios [][]float64, returns []float64) (t score.Tally) {
	for _, weights := range portfolios {
		w := mat.NewVecDense(len(weights), weights)
		r, variance := floats.Dot(weights, returns), mat.Inner(w, omega, w)
		z := r / math.Sqrt(variance)
		t.Add(score.Tally{Count: 1, Z: z, ZSquares: z * z, LogVariances: math.Log(variance), ReturnSquares: r * r})
		if z < -1.644854 {
			t.Beyond95++
		}
		if z < -2.326348 {
			t.Beyond99++
		}
	}
	return t
}

func wantTally(t *testing.T, family score.Family, got, want score.Tally) {
	t.Helper()
	figures := func(t score.Tally) []float64 {
		return []float64{
			float64(t.Count), t.Z, t.ZSquares, t.LogVariances, t.ReturnSquares, float64(t.Beyond95), float64(t.Beyond99),
		}
	}
	if !floats.EqualApprox(figures(got), figures(want), 1e-9) {
		t.Errorf("%v: got %+v, want %+v", family, got, want)
	}
}

// One scorer takes every case in turn, so that whatever it wrongly kept would show.
func TestScoresAgreeWithDenseFormulas(t *testing.T) {
	const assets = 53
	draws := drawsOf(rt.Names("a", assets))
	scorer, full := score.NewScorer(kernel.New(1), draws), &risk.Model{Covariance: drawModel(7, assets, 4).Dense()}
	for _, model := range []*risk.Model{drawModel(1, assets, 3), drawModel(4, assets, 0), full} {
		for _, columns := range [][]int{risk.FullSet(assets).Candidates, {1, 2, 5, 6, 7, 30, 52}, {0, 9}} {
			part := model.Among(columns)
			g, omega := gaussianOf(t, part), part.Dense()
			for seed, industries := range []int{4, 4, 2, 0} {
				o := everyAsset(make([]float64, assets), industries)
				o.Columns, o.Returns = columns, rt.Normals(uint64(20+seed), 1, len(columns)).RawRowView(0)
				floats.Scale(3, o.Returns)
				got, weights := scorer.Score(g, o), textbookWeights(omega, draws, o)
				for family := range score.Families {
					wantTally(t, family, got.Tallies[family], textbookTally(omega, weights[family], o.Returns))
				}
				rt.Near(t, "ℓ", got.Loglik, rt.Score(omega, mat.NewVecDense(len(columns), o.Returns)), 1e-9)
				rt.Near(t, "the weights' error", floats.Distance(got.MinVarWeights, weights[score.MinVar][0], 2), 0, 1e-12)
			}
		}
	}
}

func TestExplanationPredictsEachReturnFromTheOthers(t *testing.T) {
	const assets = 9
	model, y := drawModel(1, assets, 2), rt.Normals(5, 1, assets).RawRowView(0)
	omega, residuals := model.Dense(), 0.0
	for i := range assets {
		others := slices.Delete(risk.FullSet(assets).Candidates, i, i+1)
		covariances := mat.NewVecDense(assets-1, slices.Delete(mat.Row(nil, i, omega), i, i+1))
		known := mat.NewVecDense(assets-1, slices.Delete(slices.Clone(y), i, i+1))
		residuals += math.Pow(y[i]-mat.Inner(covariances, rt.Inverse(model.Among(others).Dense()), known), 2)
	}
	scorer := score.NewScorer(kernel.New(1), drawsOf(rt.Names("a", assets)))
	got := scorer.Score(gaussianOf(t, model), everyAsset(y, 0)).Explanation
	rt.Near(t, "R²", got.Explained(), 1-residuals/floats.Dot(y, y), 1e-12)
	rt.Near(t, "the factors' share", got.FactorShare(), 1-floats.Sum(model.Specific)/omega.Trace(), 1e-12)
	got = scorer.Score(gaussianOf(t, &risk.Model{Covariance: omega}), everyAsset(y, 0)).Explanation
	rt.Equal(t, "that of a full covariance", got, score.Explanation{})
}

func TestOneAssetHasNoLongShortPortfolio(t *testing.T) {
	scorer := score.NewScorer(kernel.New(1), drawsOf([]string{"only"}))
	got := scorer.Score(gaussianOf(t, &risk.Model{Specific: []float64{4}}), everyAsset([]float64{1}, 0)).Tallies
	rt.Equal(t, "the counts", []int{got[score.LongShort].Count, got[score.Optimised].Count}, []int{0, 0})
	rt.Near(t, "the random portfolios' z²", got[score.Random].MeanZSquare(), 0.25, 1e-15)
}

func TestDrawsFollowFromNamesAlone(t *testing.T) {
	few, many := drawsOf([]string{"贵州茅台", "b"}), drawsOf([]string{"b", "c", "贵州茅台"})
	for p := range score.Portfolios {
		rt.Equal(t, "sizes", few.Sizes[p], []float64{many.Sizes[p][2], many.Sizes[p][0]})
		rt.Equal(t, "signals", few.Signals[p], []float64{many.Signals[p][2], many.Signals[p][0]})
	}
	rt.Equal(t, "two assets share a signal", few.Signals[0][0] == few.Signals[0][1], false)
}

func TestTheTrueModelIsUnbiasedAndBest(t *testing.T) {
	const assets, periods = 40, 4000
	truth := drawModel(1, assets, 3)
	var root mat.Cholesky
	root.Factorize(truth.Dense())
	returns := rt.Mul(rt.Normals(9, periods, assets), root.RawU())
	walk := func(model *risk.Model) (tallies [score.Families][]score.Tally) {
		scorer, g := score.NewScorer(kernel.New(1), drawsOf(rt.Names("a", assets))), gaussianOf(t, model)
		for row := range periods {
			for family, tally := range scorer.Score(g, everyAsset(returns.RawRowView(row), 4)).Tallies {
				tallies[family] = append(tallies[family], tally)
			}
		}
		return tallies
	}
	right := walk(truth)
	sample := rt.Mul(rt.Normals(10, 2*assets, assets), root.RawU())
	noisy := walk(&risk.Model{Covariance: rt.Moments(sample, risk.Memory{})})
	for family := range score.Families {
		s := score.Summarise(right[family], right[family], 1)
		rt.Near(t, family.String()+": bias", s.Bias, 1, min(3*s.BiasStderr, 0.04))
		rt.Near(t, family.String()+": beyond 95%", s.Beyond95, 0.05, 0.01)
		rt.Near(t, family.String()+": beyond 99%", s.Beyond99, 0.01, 0.005)
	}
	// A sample covariance from n periods has a bias near 1/(1 − m/n), but only where it is optimised against.
	for family, want := range map[score.Family]float64{score.LongShort: 1, score.Optimised: 2} {
		s := score.Summarise(noisy[family], right[family], 1)
		rt.Near(t, family.String()+": the sample's bias", s.Bias, want, 0.15*want)
		if s.QLIKEDifference < 2*s.QLIKEDifferenceStderr {
			t.Errorf("%v: QLIKE does not prefer the truth: %+v", family, s)
		}
	}
}

func BenchmarkScoreOfANewForecast(b *testing.B) {
	const assets = 1000
	forecasts := []*factor.Gaussian{gaussianOf(b, drawModel(1, assets, 13)), gaussianOf(b, drawModel(4, assets, 13))}
	scorer := score.NewScorer(kernel.New(1), drawsOf(rt.Names("a", assets)))
	o := everyAsset(rt.Normals(9, 1, assets).RawRowView(0), 30)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		scorer.Score(forecasts[i%2], o)
	}
}
