package track

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// clustering gives each point a cluster, and its squared distance from the centre of that.
type clustering struct {
	count   int
	labels  []int
	squares []float64
}

// atElbow runs k-means for each number of clusters. It returns the one whose sum of squares lies furthest below the
// line from the first to the last.
func atElbow(ctx context.Context, e *kernel.Engine, points kernel.Matrix, seed uint64) (clustering, error) {
	const mostClusters = 15
	random, norms := rand.New(rand.NewPCG(seed, 0)), make([]float64, points.Rows)
	for j := range norms {
		norms[j] = kernel.Dot(points.Row(j), points.Row(j))
	}
	var all []clustering
	centres := kernel.NewMatrix(min(mostClusters, points.Rows), points.Cols)
	for k := range centres.Rows {
		if err := ctx.Err(); err != nil {
			return clustering{}, err
		}
		// Each run starts from the last one's centres, and a point drawn as k-means++ would.
		if k > 0 {
			copy(centres.Row(k), points.Row(draw(random, all[k-1].squares)))
		}
		all = append(all, lloyd(e, points, norms, centres.Slice(0, k+1)))
	}
	first, last := sum(all[0].squares), sum(all[len(all)-1].squares)
	below := make([]float64, len(all))
	for k, c := range all {
		below[k] = first + (last-first)*float64(k)/float64(max(len(all)-1, 1)) - sum(c.squares)
	}
	return all[floats.MaxIdx(below)], nil
}

// draw returns a place, with the given odds.
func draw(random *rand.Rand, odds []float64) int {
	left := random.Float64() * sum(odds)
	for j, chance := range odds {
		if left -= chance; left < 0 {
			return j
		}
	}
	return 0
}

// lloyd moves the centres to the means of their points, until no point changes its cluster.
func lloyd(e *kernel.Engine, points kernel.Matrix, norms []float64, centres kernel.Matrix) clustering {
	const mostRounds = 50
	k := centres.Rows
	c := clustering{k, make([]int, points.Rows), make([]float64, points.Rows)}
	products, sums, sizes := kernel.NewMatrix(points.Rows, k), kernel.NewMatrix(k, points.Cols), make([]float64, k)
	lengths := make([]float64, k)
	for round, moved := 0, true; moved && round < mostRounds; round++ {
		moved = false
		e.MulT(products, points, centres)
		for label := range lengths {
			lengths[label] = kernel.Dot(centres.Row(label), centres.Row(label))
		}
		for j, was := range c.labels {
			row := floats.AddScaledTo(products.Row(j), lengths, -2, products.Row(j))
			label := floats.MinIdx(row)
			c.labels[j], c.squares[j] = label, math.Max(norms[j]+row[label], 0)
			if round > 0 && label == was {
				continue
			}
			if moved = true; round > 0 {
				floats.Sub(sums.Row(was), points.Row(j))
				sizes[was]--
			}
			floats.Add(sums.Row(label), points.Row(j))
			sizes[label]++
		}
		for label, size := range sizes {
			if size > 0 {
				floats.ScaleTo(centres.Row(label), 1/size, sums.Row(label))
			}
		}
	}
	return c
}
