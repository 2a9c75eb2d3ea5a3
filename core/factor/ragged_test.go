package factor_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// raggedMarket has scattered gaps, a late listing, a delisting and an empty period, over several stretches.
func raggedMarket(given int) rt.Market {
	market := rt.Draw(11, 220, 14, given, 2).WithGaps(1, 0.1)
	market.Fill(3, 0, 70, math.NaN())
	market.Fill(5, 170, 220, math.NaN())
	market.Returns.SetRow(100, slices.Repeat([]float64{math.NaN()}, 14))
	return market
}

func tightSolver() factor.Solver {
	solver := factor.NewSolver()
	solver.Tolerance = 1e-12
	return solver
}

func TestRaggedFitIsAMaximumOfTheObservedLikelihood(t *testing.T) {
	for _, c := range [][2]int{{0, 2}, {2, 1}, {2, 0}, {0, 0}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			market := raggedMarket(c[0])
			fit, err := tightSolver().Fit(t.Context(), market.Problem(t), c[1])
			rt.Check(t, err)
			model := fit.Model
			loglik := func() float64 { return rt.ObservedLoglik(model, market.Returns, risk.DefaultHalfLife) }
			rt.Equal(t, "the assets covered", model.Size(), 14)
			rt.Near(t, "ℓ", fit.Loglik, loglik(), 1e-8)
			inSample, err := factor.InSample(market.Problem(t), model)
			rt.Check(t, err)
			rt.Near(t, "InSample", inSample, fit.Loglik, 1e-8)

			parameters := []*float64{&model.Specific[0], &model.Specific[3], &model.Specific[5]}
			for j := range c[0] + c[1] {
				parameters = append(parameters, &model.FactorCovariance.RawSymmetric().Data[j])
				if j >= c[0] {
					parameters = append(parameters, &model.Exposures.RawRowView(3)[j], &model.Exposures.RawRowView(5)[j])
				}
			}
			for i, parameter := range parameters {
				for _, change := range []float64{1.01, 0.99} {
					kept := *parameter
					if *parameter *= change; loglik() > fit.Loglik+1e-8 {
						t.Errorf("scaling parameter %d by %v raises ℓ by %g", i, change, loglik()-fit.Loglik)
					}
					*parameter = kept
				}
			}
		})
	}
}

func TestRaggedLikelihoodNeverFalls(t *testing.T) {
	market := raggedMarket(2)
	var ends []float64
	for _, method := range []string{factor.MethodAccelerated, factor.MethodEM} {
		solver, last := tightSolver(), math.Inf(-1)
		solver.Method = method
		for _, solver.MaxIterations = range []int{1, 2, 3, 4, 5, 6, 8, 12, 20, 5000} {
			fit, err := solver.Fit(t.Context(), market.Problem(t), 2)
			rt.Check(t, err)
			if fit.Loglik < last {
				t.Errorf("%s: ℓ falls from %v to %v by iteration %d", method, last, fit.Loglik, solver.MaxIterations)
			}
			last = fit.Loglik
		}
		ends = append(ends, last)
	}
	rt.Near(t, "where plain EM ends", ends[1], ends[0], 1e-3)
}

func TestThreadsChangeNoBitOfARaggedFit(t *testing.T) {
	var fits []risk.Fit
	for _, threads := range []int{1, 4} {
		p, tuning := raggedMarket(2).Problem(t), kernel.DefaultTuning()
		tuning.ThreadWork = 1
		p.Engine = kernel.Config{ISA: kernel.Best(), Threads: threads, Tuning: tuning}.New()
		fit, err := factor.NewSolver().Fit(t.Context(), p, 2)
		rt.Check(t, err)
		fits = append(fits, fit)
	}
	rt.Equal(t, "the fit", fits[1], fits[0])
}

func TestRaggedProjectionIsLeastSquaresOnEachPeriod(t *testing.T) {
	const periods, assets, given = 120, 15, 3
	market := rt.Draw(12, periods, assets, given, 0).WithGaps(2, 0.15)
	p := market.Problem(t)
	p.Memory = risk.Memory{Window: periods}
	moments, err := factor.NewMoments(p, factor.FormAuto, given)
	rt.Check(t, err)
	_, exposures := p.Exposures()
	span := factor.NewSpan(p.Kernel(), exposures)
	alongBasis, specific := moments.Project(span.Basis)

	slopes, squares, counts := mat.NewDense(periods, given, nil), make([]float64, assets), make([]float64, assets)
	for period := range periods {
		places, values := rt.Observed(market.Returns, period, risk.FullSet(assets).Candidates)
		design := mat.NewDense(len(places), given, nil)
		for i, asset := range places {
			design.SetRow(i, market.Exposures.RawRowView(asset))
		}
		var x mat.VecDense
		rt.Check(t, x.SolveVec(design, mat.NewVecDense(len(values), values)))
		slopes.SetRow(period, x.RawVector().Data)
		for i, asset := range places {
			squares[asset] += math.Pow(values[i]-mat.Dot(design.RowView(i), &x), 2)
			counts[asset]++
		}
	}
	rt.NearMatrix(t, "X", span.Covariance(p.Kernel(), alongBasis).Dense(), rt.Moments(slopes, p.Memory), 1e-4)
	for i, got := range specific {
		rt.Near(t, "a specific variance over its expected value", got/(squares[i]/counts[i]), 1, 1e-4)
	}
}

func TestThinAssetsMoveFromTheirIndustryToTheirOwnReturns(t *testing.T) {
	// Two industries of 20 load ±1 on one factor. Assets 40 and 41 are of the first but load 3, and 42 has no returns.
	const periods, known, volatility = 400, 40, 0.01
	noise, common := rt.Normals(1, periods, known+3), rt.Normals(2, periods, 1)
	industries, loadings := make([]int, known+3), append(make([]float64, known), 3, 3, 0)
	for i := range known {
		industries[i], loadings[i] = i%2, float64(1-2*(i%2))
	}
	market := rt.Market{Returns: rt.Plus(noise, 1, rt.Mul(common, mat.NewDense(1, known+3, loadings)))}
	market.Returns.Scale(volatility, market.Returns)
	market.Fill(known, 0, periods-4, math.NaN())
	market.Fill(known+1, 0, periods-120, math.NaN())
	market.Fill(known+2, 0, periods, math.NaN())
	p := market.Problem(t)
	p.Memory = risk.Memory{Window: periods}
	fit, err := factor.NewSolver().Fit(t.Context(), p, 1)
	rt.Check(t, err)
	rt.Equal(t, "the established assets", fit.Model.Size(), known)

	wanted := []int{0, 1, known, known + 1, known + 2}
	model, thin, err := factor.Extend(p, fit.Model, wanted, factor.Known{Industries: industries})
	rt.Check(t, err)
	rt.Equal(t, "which are thin", thin, []bool{false, false, true, true, true})
	rt.Equal(t, "an established asset's risk", model.Specific[1], fit.Model.Specific[1])
	beta := func(row int) float64 { return model.Exposures.At(row, 0) / model.Exposures.At(0, 0) }
	const peers = 20.0 / 22 // the industry's mean, drawn towards the market's 0
	rt.Near(t, "the loading with no returns", beta(4), peers, 0.1)
	rt.Near(t, "the loading after 4 periods", beta(2), (120*peers+4*3)/124, 0.15)
	rt.Near(t, "the loading after 120 periods", beta(3), (peers+3)/2, 0.25)
	rt.Near(t, "the specific volatility with no returns", math.Sqrt(model.Specific[4]), volatility, 0.001)
}

// With many factors and few changes a period, the posterior is carried from one period to the next.
func TestLikelihoodOfManyFactorsWithGaps(t *testing.T) {
	market := rt.Draw(4, 200, 70, 0, 3).WithGaps(5, 0.03)
	solver := factor.NewSolver()
	solver.MaxIterations = 8
	fit, err := solver.Fit(t.Context(), market.Problem(t), 26)
	rt.Check(t, err)
	rt.Near(t, "ℓ", fit.Loglik, rt.ObservedLoglik(fit.Model, market.Returns, risk.DefaultHalfLife), 1e-8)
}
