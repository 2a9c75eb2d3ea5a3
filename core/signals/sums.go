package signals

import "slices"

// powerSums computes, for each window, the sums of all products of its variables up to a degree.
//
// Each variable is first shifted by its value at the pivot, which lies within the window. That bounds the
// cancellation in any central moment by the number of values, and makes those of a constant exactly 0.
//
// A window's record holds the shifts, the number of values, and then the sum of each term, padded to whole lanes.
type powerSums struct {
	variables int
	degree    int
	terms     []term   // by degree; those of the second run (0,0), (1,0), (1,1), (2,0), …
	pairs     [][2]int // the products of two variables that the terms of higher degrees are made of
}

// term is a product of variables.
type term struct {
	variables   []int   // never ascending
	orderings   float64 // in how many ways they can be arranged
	left, right int     // its two factors: 0 is a column of ones, then come the variables, and then the pairs
}

// raise makes sure of the terms up to a degree. Earlier terms keep their places and their bits.
func (p *powerSums) raise(degree int) {
	for ; p.degree < degree; p.degree++ {
		parents := []term{{orderings: 1}}
		if p.degree > 0 {
			parents = p.ofDegree(p.degree)
		}
		for _, parent := range parents {
			for v := range p.variables {
				if p.degree == 0 || v <= parent.variables[p.degree-1] {
					p.terms = append(p.terms, p.extend(parent, v))
				}
			}
		}
	}
}

func (p *powerSums) ofDegree(degree int) []term {
	return slices.DeleteFunc(slices.Clone(p.terms), func(t term) bool { return len(t.variables) != degree })
}

func (p *powerSums) extend(parent term, v int) term {
	variables := append(slices.Clone(parent.variables), v)
	repeats, half := len(variables)-slices.Index(variables, v), (len(variables)+1)/2
	return term{
		variables, parent.orderings * float64(len(variables)) / float64(repeats),
		p.factor(variables[:half]), p.factor(variables[half:]),
	}
}

func (p *powerSums) factor(variables []int) int {
	switch len(variables) {
	case 0:
		return 0
	case 1:
		return 1 + variables[0]
	}
	if !slices.Contains(p.pairs, [2]int(variables)) {
		p.pairs = append(p.pairs, [2]int(variables))
	}
	return 1 + p.variables + slices.Index(p.pairs, [2]int(variables))
}

func (p *powerSums) width() int { return p.variables + 1 + (len(p.terms)+lanes-1)/lanes*lanes }

// lanes is the number of terms that are summed side by side, which hides the latency of an addition.
const lanes = 4

func (p *powerSums) run(w *worker, dst []float64, args [][]float64, windows spans) {
	s, width := &w.sample, p.width()
	s.take(args, windows)
	for i := range s.start {
		dst[i*width+p.variables] = float64(s.end[i] - s.start[i])
	}
	for len(w.ones) < len(s.points) {
		w.ones = append(w.ones, 1)
	}
	factors := resize(&w.factors, 1+p.variables+len(p.pairs))
	room := resize(&w.scratch, len(factors)*len(s.points))
	partial := resize(&w.partial, len(s.points)+1)
	factors[0] = w.ones
	for first, end := range s.runs {
		from, mid, to := int(s.start[first]), int(s.end[first]), int(s.end[end-1])
		for v, x := range args {
			shift := x[s.points[mid-1]]
			factors[1+v] = shifted(room[v*(to-from):], x, s.points[from:to], shift)
			for i := first; i < end; i++ {
				dst[i*width+v] = shift
			}
		}
		for i, pair := range p.pairs {
			at := p.variables + i
			factors[1+at] = product(room[at*(to-from):], factors[1+pair[0]], factors[1+pair[1]])
		}
		for t := 0; t < len(p.terms); t += lanes {
			terms := p.terms[t:min(t+lanes, len(p.terms))]
			accumulate(partial[:to-from+1], factors, terms, mid-from)
			join(dst[first*width+p.variables+1+t:], width, partial, s.start[first:end], s.end[first:end])
		}
	}
}

// join adds the two parts of each window. The first window starts where partial does.
func join(records []float64, width int, partial [][lanes]float64, start, end []int32) {
	from, end := start[0], end[:len(start)]
	for i := range start {
		older, newer, sums := &partial[start[i]-from], &partial[end[i]-from], (*[lanes]float64)(records[i*width:])
		sums[0], sums[1], sums[2], sums[3] = older[0]+newer[0], older[1]+newer[1], older[2]+newer[2], older[3]+newer[3]
	}
}

func shifted(dst, x []float64, points []int32, shift float64) []float64 {
	dst = dst[:len(points)]
	for i, point := range points {
		dst[i] = x[point] - shift
	}
	return dst
}

func product(dst, x, y []float64) []float64 {
	dst, y = dst[:len(x)], y[:len(x)]
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
	return dst
}

// accumulate sets partial[i] to the terms' sums over the values between i and mid.
func accumulate(partial [][lanes]float64, factors [][]float64, terms []term, mid int) {
	n, last := len(partial)-1, len(terms)-1
	t0, t1, t2, t3 := &terms[0], &terms[min(1, last)], &terms[min(2, last)], &terms[last]
	a0, a1, a2, a3 := factors[t0.left][:n], factors[t1.left][:n], factors[t2.left][:n], factors[t3.left][:n]
	b0, b1, b2, b3 := factors[t0.right][:n], factors[t1.right][:n], factors[t2.right][:n], factors[t3.right][:n]
	var s0, s1, s2, s3 float64
	older, newer := partial[:n], partial[1:][:n]
	for i := min(mid, n) - 1; i >= 0; i-- {
		s0, s1, s2, s3 = s0+a0[i]*b0[i], s1+a1[i]*b1[i], s2+a2[i]*b2[i], s3+a3[i]*b3[i]
		sums := &older[i]
		sums[0], sums[1], sums[2], sums[3] = s0, s1, s2, s3
	}
	partial[mid], s0, s1, s2, s3 = [lanes]float64{}, 0, 0, 0, 0
	for i := max(mid, 0); i < n; i++ {
		s0, s1, s2, s3 = s0+a0[i]*b0[i], s1+a1[i]*b1[i], s2+a2[i]*b2[i], s3+a3[i]*b3[i]
		sums := &newer[i]
		sums[0], sums[1], sums[2], sums[3] = s0, s1, s2, s3
	}
}
