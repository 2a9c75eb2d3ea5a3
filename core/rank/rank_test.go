package rank_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"hyfa.dev/hyfa/core/rank"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func ordered(values ...float64) *rank.Order {
	var o rank.Order
	o.Sort(values)
	return &o
}

// awkward draws ties, gaps, both zeros, infinities, and values that differ only in their last bits.
func awkward(random *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = []float64{
			random.NormFloat64(), 1e300 * random.NormFloat64(), float64(random.IntN(5)), 1 + 1e-15*float64(random.IntN(50)),
			math.NaN(), math.Copysign(0, random.NormFloat64()), math.Inf(random.IntN(2) - 1),
		}[random.IntN(7)]
	}
	return values
}

// counted ranks by the definition those values for which another has one too.
func counted(values, other []float64) (ranks []float64) {
	for i, value := range values {
		place := 0.5
		for j, v := range values {
			if !math.IsNaN(other[j]) && v < value {
				place++
			} else if !math.IsNaN(other[j]) && v == value {
				place += 0.5
			}
		}
		if !math.IsNaN(value) && !math.IsNaN(other[i]) {
			ranks = append(ranks, place)
		}
	}
	return ranks
}

func ranksOf(o *rank.Order, assets int) (ranks []float64) {
	for asset := range assets {
		if o.Has(asset) {
			ranks = append(ranks, o.Rank(asset))
		}
	}
	return ranks
}

func TestRanksAndCorrelationsFollowTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var a, b, common rank.Order // reused, as in a walk
	for _, n := range []int{900, 12, 199, 240, 30} {
		x, y := awkward(random, n), awkward(random, n)
		a.Sort(x)
		b.Sort(y)
		rt.Equal(t, "the ranks", ranksOf(&a, n), counted(x, x))
		rt.Equal(t, "ascending", slices.IsSorted(a.AppendSorted(nil, x)), true)

		keep := make([]bool, n)
		for i := range keep {
			keep[i] = b.Has(i)
		}
		common.Restrict(&a, keep)
		rt.Equal(t, "the ranks among some", ranksOf(&common, n), counted(x, y))

		got, assets := rank.Spearman(&a, &b)
		rt.Near(t, "the correlation", got, stat.Correlation(counted(x, y), counted(y, x), nil), 1e-13)
		rt.Equal(t, "its assets", assets, common.Len())
	}
}

func TestNothingCorrelatesWithAConstant(t *testing.T) {
	nan := math.NaN()
	for _, x := range [][]float64{{1, 1, 1}, {1, nan, nan}, {nan, nan, nan}} {
		got, _ := rank.Spearman(ordered(x...), ordered(1, 2, 3))
		rt.Equal(t, "no correlation, and no variation", math.IsNaN(got) && !ordered(x...).Varies(), true)
	}
}

func TestScoresAreStandardisedRanks(t *testing.T) {
	scores := make([]float64, 4)
	ordered(7, math.NaN(), -1, 100).Scores(scores)
	rt.Equal(t, "the scores", scores, []float64{0, 0, -1, 1})
}

func TestQuantilesWithoutTiesAreThoseOfQcut(t *testing.T) {
	// pd.qcut(range(n), 5).value_counts()
	for n, want := range map[int][]int{5: {1, 1, 1, 1, 1}, 7: {2, 1, 1, 1, 2}, 13: {3, 2, 3, 2, 3}, 14: {3, 3, 2, 3, 3}} {
		values, groups := make([]float64, n), make([]rank.Group, 5)
		for i := range values {
			values[i] = float64(i)
		}
		ordered(values...).Split(groups)
		var sizes, assets []int
		for _, g := range groups {
			sizes, assets = append(sizes, len(g.Assets)), append(assets, g.Assets...)
		}
		rt.Equal(t, "the sizes", sizes, want)
		rt.Equal(t, "lowest first", slices.IsSorted(assets), true)
	}
}

func TestEightTiedOfTenShareFiveQuantiles(t *testing.T) {
	groups, tied := make([]rank.Group, 5), []int{0, 1, 2, 4, 5, 6, 8, 9}
	ordered(0, 0, 0, 9, 0, 0, 0, -9, 0, 0).Split(groups)
	const e = 1.0 / 8 // the eight fill one place at each end, and two in each quantile between
	rt.Equal(t, "the lowest", groups[0],
		rank.Group{Assets: []int{0, 1, 2, 4, 5, 6, 7, 8, 9}, Shares: []float64{e, e, e, e, e, e, 1, e, e}})
	rt.Equal(t, "the highest", groups[4],
		rank.Group{Assets: []int{0, 1, 2, 3, 4, 5, 6, 8, 9}, Shares: []float64{e, e, e, 1, e, e, e, e, e}})
	for _, g := range groups[1:4] {
		rt.Equal(t, "a middle one", g, rank.Group{Assets: tied, Shares: slices.Repeat([]float64{2 * e}, 8)})
	}
}

func TestCrossMultipliesShares(t *testing.T) {
	cells := make([]rank.Group, 4)
	rank.Cross(cells, ordered(1, 2, 3, 4, math.NaN()), ordered(9, 5, 5, 1, math.NaN()), 2)
	rt.Equal(t, "the cells", cells, []rank.Group{
		{Assets: []int{1}, Shares: []float64{0.5}}, {Assets: []int{0, 1}, Shares: []float64{1, 0.5}},
		{Assets: []int{2, 3}, Shares: []float64{0.5, 1}}, {Assets: []int{2}, Shares: []float64{0.5}},
	})
}

func TestMembersAreThoseOfSplit(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for n := range 40 {
		order, groups := ordered(awkward(random, n)...), make([]rank.Group, 2+n%9)
		order.Split(groups)
		for quantile, g := range groups {
			want := map[int]float64{}
			for i, asset := range g.Assets {
				want[asset] = g.Shares[i]
			}
			rt.Equal(t, "the members", maps.Collect(order.Members(quantile, len(groups))), want)
		}
	}
}
