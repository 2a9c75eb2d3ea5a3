package signals

import "slices"

// powerSums computes, for each window, the sums of all products of its variables up to a degree.
//
// Each variable is first shifted by its value at the pivot, which lies within the window. That bounds the
// cancellation in any central moment by the number of values, and makes those of a constant exactly 0.
//
// A window's record holds the shifts, the number of values, and then the sum of each term, with some padding.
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

// kernel returns the sweep that sums all terms at once, and how many it writes. Only the usual cases have one.
func (p *powerSums) kernel() (sum func(sweep, *sample, []float64), terms int) {
	switch {
	case p.degree == 0:
	case p.variables == 1:
		return sweep.powers, 4
	case p.variables == 2 && p.degree <= 2:
		return sweep.squaresOfTwo, 5
	case p.variables == 2 && p.degree == 3:
		return sweep.cubesOfTwo, 9
	case p.variables == 3 && p.degree <= 2:
		return sweep.squaresOfThree, 9
	case p.variables == 4 && p.degree <= 2:
		return sweep.squaresOfFour, 14
	}
	return nil, (len(p.terms) + lanes - 1) / lanes * lanes
}

func (p *powerSums) width() int {
	_, terms := p.kernel()
	return p.variables + 1 + terms
}

func (p *powerSums) run(w *worker, dst, packed []float64, windows spans) {
	s, width, k := &w.sample, p.width(), p.variables
	s.take(packed, windows)
	clear(dst)
	for i, start := range s.start {
		dst[i*width+k] = float64(s.end[i] - start)
	}
	sum, _ := p.kernel()
	for first, end := range s.runs {
		mid, shifts, sums := int(s.end[first]), dst[first*width:][:k], dst[k+1:]
		for v, x := range s.values {
			shift := x[mid-1]
			for at := first*width + v; at < end*width; at += width {
				dst[at] = shift
			}
		}
		older := sweep{sums: sums, width: width, edges: s.start, first: end - 1, end: first - 1, from: mid - 1, step: -1}
		newer := sweep{sums: sums, width: width, edges: s.end, first: first, end: end, from: mid, step: 1}
		if sum != nil {
			sum(older, s, shifts)
			sum(newer, s, shifts)
			continue
		}
		factors := p.factors(w, shifts, int(s.start[first]), int(s.end[end-1]))
		for terms := range slices.Chunk(p.terms, lanes) {
			older.products(factors, terms)
			newer.products(factors, terms)
			older.sums, newer.sums = older.sums[lanes:], newer.sums[lanes:]
		}
	}
}

// factors returns the columns that terms are made of, which are set between two places of the worker's sample.
func (p *powerSums) factors(w *worker, shifts []float64, from, to int) [][]float64 {
	for len(w.ones) < to {
		w.ones = append(w.ones, 1)
	}
	factors := resize(&w.factors, 1+p.variables+len(p.pairs))
	room := resize(&w.scratch, len(factors)*to)
	for i := range factors {
		factors[i] = room[i*to:][:to]
	}
	factors[0] = w.ones[:to]
	for v, shift := range shifts {
		dst := factors[1+v][from:to]
		for i, x := range w.sample.values[v][from:to] {
			dst[i] = x - shift
		}
	}
	for i, pair := range p.pairs {
		dst, y := factors[1+p.variables+i][from:to], factors[1+pair[1]][from:to]
		for j, x := range factors[1+pair[0]][from:to] {
			dst[j] = x * y[j]
		}
	}
	return factors
}
