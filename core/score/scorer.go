package score

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
)

// Outcome is the returns that a forecast is held against.
type Outcome struct {
	Columns    []int     // the assets, at least one, as ascending columns of the Draws
	Returns    []float64 // one for each of Columns
	Industries []int     // a number for every column of the Draws; −1 is none
}

// Result is how a forecast did.
type Result struct {
	Loglik      float64
	Tallies     Tallies
	Explanation Explanation

	MinVarWeights                  []float64 // valid until the next Score
	MinVarReturn, MinVarVolatility float64
}

// Scorer scores one forecast after another. It reuses its storage, and all that it knows of a forecast that stays.
type Scorer struct {
	engine *kernel.Engine
	draws  *Draws
	basket basket

	// What follows from the forecast alone.
	gaussian       *factor.Gaussian
	vectors        kernel.Matrix // see the rows below
	minVariance    float64
	explanation    Explanation
	basketVols     [basketRows]float64
	industryVols   []float64
	optimisedVols  [Portfolios]float64
	hedges, scales [Portfolios]float64 // an optimised portfolio is scale·Ω⁻¹·(w − hedge·1) for a long-short w

	products        kernel.Matrix
	industryReturns []float64
}

// The rows of a scorer's vectors, which have an element for each asset.
const (
	returnsRow = iota // y
	solvedRow         // Ω⁻¹·y
	minVarRow
	volatilityRow
	inverseDiagonalRow
	vectorRows
)

// NewScorer returns a scorer, which serves one goroutine. The draws may gain assets later.
func NewScorer(e *kernel.Engine, draws *Draws) *Scorer { return &Scorer{engine: e, draws: draws} }

// Score holds a forecast of exactly the outcome's assets against their returns.
// In factor form it costs O(m·k²) for a new forecast, and O(m·k) for the same one again.
func (s *Scorer) Score(g *factor.Gaussian, o Outcome) Result {
	if changed := s.basket.hold(s.draws, o.Columns, o.Industries); changed || g != s.gaussian {
		s.gaussian = g
		reshape(&s.vectors, vectorRows, len(o.Columns))
		s.forecastBasket()
		s.optimise()
	}
	y, solved := s.vectors.Row(returnsRow), s.vectors.Row(solvedRow)
	copy(y, o.Returns)
	g.SolveTo(solved, y)
	r := Result{Loglik: g.LoglikSolved(y, solved), MinVarWeights: s.vectors.Row(minVarRow)}
	r.MinVarReturn, r.MinVarVolatility = floats.Dot(r.MinVarWeights, y), math.Sqrt(s.minVariance)
	r.Tallies[MinVar] = tallyOf([]float64{r.MinVarReturn}, []float64{r.MinVarVolatility})
	r.Tallies[Assets] = tallyOf(y, s.vectors.Row(volatilityRow))
	r.Tallies[Industry] = s.tallyIndustries(y)
	s.tallyBasket(&r.Tallies)
	if g.Model().Covariance == nil {
		r.Explanation = s.explanation
		r.Explanation.Returns, r.Explanation.Residuals = r.Tallies[Assets].ReturnSquares, s.residualSquares()
	}
	return r
}

func (s *Scorer) vector(row int) kernel.Matrix { return s.vectors.Slice(row, row+1) }

func (s *Scorer) forecastBasket() {
	g, b, assets := s.gaussian, &s.basket, s.vector(volatilityRow)
	g.Variances(s.engine, assets, s.basketVols[:], b.weights)
	if model := g.Model(); model.Covariance == nil {
		s.explanation = Explanation{Variances: floats.Sum(assets.Row(0))}
		for _, variance := range model.Specific { // floats.Sum would round by the slice's alignment, which RPC changes
			s.explanation.Specific += variance
		}
		g.InverseDiagonal(s.engine, s.vector(inverseDiagonalRow))
	}
	s.industryVols = slices.Grow(s.industryVols[:0], len(b.members))[:len(b.members)]
	g.SumVariances(s.engine, s.industryVols, b.members)
	for _, variances := range [][]float64{assets.Row(0), s.basketVols[:], s.industryVols} {
		for i, variance := range variances {
			variances[i] = math.Sqrt(variance)
		}
	}
	for i, members := range b.members {
		s.industryVols[i] /= float64(len(members))
	}
}

// optimise finds the portfolios that depend on the model. The long-short ones need no weights: with Ω⁻¹·y at hand,
// their returns are dot products with the basket.
func (s *Scorer) optimise() {
	ones, minVar := s.vectors.Row(returnsRow), s.vectors.Row(minVarRow) // the returns are not in yet
	floats.AddConst(1, ones)
	s.gaussian.SolveTo(minVar, ones)
	s.minVariance = 1 / floats.Sum(minVar)
	floats.Scale(s.minVariance, minVar)

	var forms [Portfolios]float64
	signals := s.basket.weights.Slice(longShortRows, basketRows)
	s.gaussian.InverseForms(s.engine, forms[:], signals)
	for p, form := range forms {
		hedge := floats.Dot(signals.Row(p), minVar)
		precision := form - hedge*hedge/s.minVariance
		s.hedges[p], s.scales[p] = hedge, s.basket.bets[p]/precision
		s.optimisedVols[p] = s.basket.bets[p] / math.Sqrt(precision)
	}
}

func (s *Scorer) tallyBasket(tallies *Tallies) {
	reshape(&s.products, 2, basketRows)
	s.engine.MulT(s.products, s.vectors.Slice(returnsRow, solvedRow+1), s.basket.weights)
	rows := func(from, to int) Tally { return tallyOf(s.products.Row(returnsRow)[from:to], s.basketVols[from:to]) }
	tallies[Equal], tallies[Random] = rows(equalRow, randomRows), rows(randomRows, longShortRows)
	if len(s.basket.columns) < 2 { // nothing is dollar-neutral
		return
	}
	tallies[LongShort] = rows(longShortRows, basketRows)
	optimised, sum := s.products.Row(solvedRow)[longShortRows:], floats.Sum(s.vectors.Row(solvedRow))
	for p, product := range optimised {
		optimised[p] = s.scales[p] * (product - s.hedges[p]*sum)
	}
	tallies[Optimised] = tallyOf(optimised, s.optimisedVols[:])
}

func (s *Scorer) tallyIndustries(y []float64) Tally {
	s.industryReturns = s.industryReturns[:0]
	for _, members := range s.basket.members {
		var sum float64
		for _, i := range members {
			sum += y[i]
		}
		s.industryReturns = append(s.industryReturns, sum/float64(len(members)))
	}
	return tallyOf(s.industryReturns, s.industryVols)
}

// residualSquares uses yᵢ − E[yᵢ | the others] = (Ω⁻¹·y)ᵢ / (Ω⁻¹)ᵢᵢ.
func (s *Scorer) residualSquares() (sum float64) {
	diagonal := s.vectors.Row(inverseDiagonalRow)
	for i, solved := range s.vectors.Row(solvedRow) {
		residual := solved / diagonal[i]
		sum += residual * residual
	}
	return sum
}
