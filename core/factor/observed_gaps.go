package factor

import (
	"iter"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// cumulative holds, in row t, the flattened sum of w·z·zᵀ over a design's rows z before t.
type cumulative struct {
	kernel.Matrix
	size int
}

func (d *design) cumulative(weights []float64) cumulative {
	size := d.rows.Cols
	c := cumulative{kernel.NewMatrix(len(weights)+1, size*kernel.StrideFor(size)), size}
	for t, weight := range weights {
		copy(c.Row(t+1), c.Row(t))
		addOuter(c.square(c.Row(t+1)), weight, d.rows.Row(t))
	}
	return c
}

func (c cumulative) square(flat []float64) kernel.Matrix {
	return kernel.Matrix{Rows: c.size, Cols: c.size, Stride: kernel.StrideFor(c.size), Data: flat}
}

func (c cumulative) whole() kernel.Matrix { return c.square(c.Row(c.Rows - 1)) }

// grams returns each asset's sum of w·z·zᵀ over its own observations. A gap costs the same whatever its length.
func (d *design) grams(weights []float64) []kernel.Matrix {
	c := d.cumulative(weights)
	grams, flat := make([]kernel.Matrix, d.moments.rows.Cols), kernel.NewMatrix(d.moments.rows.Cols, c.Cols)
	for i := range grams {
		grams[i] = c.square(flat.Row(i))
		grams[i].Copy(c.whole())
		for span, sum := range d.spans(i) {
			addOuter(grams[i], weights[span.last]/sum[0], sum)
		}
	}
	if d.moments.gaps == nil {
		return grams
	}
	for _, s := range d.moments.gaps.stretches {
		for _, change := range s.changes {
			sign := 1.0
			if change.back {
				sign = -1
			}
			floats.AddScaled(flat.Row(s.assets[change.asset]), sign, c.Row(int(change.period)))
		}
	}
	return grams
}

// spans yields an asset's returns over several periods, each with the sum of those periods' rows.
func (d *design) spans(i int) iter.Seq2[observation, []float64] {
	return func(yield func(observation, []float64) bool) {
		if d.moments.gaps == nil {
			return
		}
		for _, span := range d.moments.gaps.spans[d.moments.Assets[i]] {
			sum := make([]float64, d.rows.Cols)
			for t := span.first; t <= span.last; t++ {
				floats.Add(sum, d.rows.Row(t))
			}
			if noneLeftOut := int(sum[0]) == span.last-span.first+1; noneLeftOut && !yield(span, sum) {
				return
			}
		}
	}
}

// addOuter adds weight·z·zᵀ to s.
func addOuter(s kernel.Matrix, weight float64, z []float64) {
	for j, v := range z {
		floats.AddScaled(s.Row(j), weight*v, z)
	}
}
