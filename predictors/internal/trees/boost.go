package trees

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
)

// patience is the number of trees without a better validation error, after which no more are tried.
const patience = 50

// booster adds trees, each fitted to what the earlier ones leave.
type booster struct {
	Options
	Penalty
	engine   *kernel.Engine
	features []feature
	y        []float64
	seed     uint64
}

// fit learns from every row.
func (b booster) fit(ctx context.Context) (*forest, error) {
	return b.boost(ctx, len(b.y), func(int, []float64) bool { return true })
}

// chooseTrees learns from the first rows, and returns the number of trees with the least squared error on the rest.
// It is never 0, since a forecast that is too weak to help in size may still help in order.
func (b booster) chooseTrees(ctx context.Context, learnt int) (int, error) {
	best, least := 1, math.Inf(1)
	_, err := b.boost(ctx, learnt, func(trees int, residuals []float64) bool {
		squares := 0.0
		for _, r := range residuals[learnt:] {
			squares += r * r
		}
		if squares < least {
			best, least = trees, squares
		}
		return trees-best < patience
	})
	return best, err
}

// boost learns from the first rows. After each tree it shows proceed the residuals of all.
func (b booster) boost(ctx context.Context, learnt int, proceed func(int, []float64) bool) (*forest, error) {
	f, residuals := &forest{}, make([]float64, len(b.y))
	for _, y := range b.y[:learnt] {
		f.mean += y - b.y[0] // which is exact if all are equal
	}
	f.mean = b.y[0] + f.mean/float64(learnt)
	for i, y := range b.y {
		residuals[i] = y - f.mean
	}

	g := grower{Options: b.Options, Penalty: b.Penalty, engine: b.engine, minLeaf: b.smallestLeaf(learnt)}
	g.tallies, g.gathered, g.spare = make([]tally, learnt), make([]tally, learnt), make([]int32, len(b.y))
	source, rows, others := rand.NewPCG(b.seed, 0), make([]int32, learnt), make([]int32, len(b.y))
	for trees := 1; trees <= b.Trees && ctx.Err() == nil; trees++ {
		g.features = b.drawFeatures(source)
		if t := g.grow(b.drawRows(source, rows, others), residuals); t.nodes != nil {
			f.trees = append(f.trees, t)
		}
		if !proceed(trees, residuals) {
			break
		}
	}
	return f, ctx.Err()
}

// smallestLeaf is by default 5% of a tree's rows. That is too few in a short series, which gets up to 20.
func (b booster) smallestLeaf(learnt int) int {
	if b.MinLeaf != nil {
		return *b.MinLeaf
	}
	rows := int(b.RowShare * float64(learnt))
	return max(rows/20, min(20, rows/8), 1)
}

func (b booster) drawFeatures(source *rand.PCG) []feature {
	features := slices.Clone(b.features)
	rand.New(source).Shuffle(len(features), func(i, j int) { features[i], features[j] = features[j], features[i] })
	features = features[:int(math.Ceil(b.FeatureShare*float64(len(features))-1e-9))]
	slices.SortFunc(features, func(f, g feature) int { return f.column - g.column })
	return features
}

// drawRows returns a root that has each of the first len(rows) rows with the chance RowShare, and all the rest as its
// others. It keeps them in the given slices.
func (b booster) drawRows(source *rand.PCG, rows, others []int32) *leaf {
	const drawBits = 16
	drawn, below, draws := 0, uint64(b.RowShare*(1<<drawBits)), uint64(0)
	for row := range rows {
		if row%(64/drawBits) == 0 && b.RowShare < 1 {
			draws = source.Uint64()
		}
		rows[drawn], others[row-drawn] = int32(row), int32(row)
		drawn, draws = drawn+one(draws%(1<<drawBits) < below), draws>>drawBits
	}
	for row := len(rows); row < len(others); row++ {
		others[row-drawn] = int32(row)
	}
	return &leaf{rows: rows[:drawn], others: others[:len(others)-drawn]}
}
