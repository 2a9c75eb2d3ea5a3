package signals

// lanes is the number of terms that are summed side by side, which hides the latency of an addition.
const lanes = 4

// sweep walks from a pivot outwards, and adds its running sums to the record of each window whose edge it reaches.
//
// Its kernels are spelt out, so that the sums stay in registers. They take the terms in the order of [powerSums], and
// give the same bits as [sweep.products].
type sweep struct {
	sums       []float64 // the records, from the first term on
	width      int
	edges      []int32 // the windows' starts on the way back, and their ends on the way forward
	first, end int     // of the windows
	from, step int     // among the values
}

func (s *sweep) stop(window int) int         { return int(s.edges[window]) + s.step>>1 }
func (s *sweep) record(window int) []float64 { return s.sums[window*s.width:] }

// products sums any terms, up to a lane each.
func (s sweep) products(factors [][]float64, terms []term) {
	n, last := len(factors[0]), len(terms)-1
	t0, t1, t2, t3 := &terms[0], &terms[min(1, last)], &terms[min(2, last)], &terms[last]
	a0, a1, a2, a3 := factors[t0.left][:n], factors[t1.left][:n], factors[t2.left][:n], factors[t3.left][:n]
	b0, b1, b2, b3 := factors[t0.right][:n], factors[t1.right][:n], factors[t2.right][:n], factors[t3.right][:n]
	var s0, s1, s2, s3 float64
	for i, at := s.first, s.from; i != s.end; i += s.step {
		for stop := s.stop(i); at != stop; at += s.step {
			s0, s1, s2, s3 = s0+a0[at]*b0[at], s1+a1[at]*b1[at], s2+a2[at]*b2[at], s3+a3[at]*b3[at]
		}
		sums := (*[4]float64)(s.record(i))
		sums[0] += s0
		sums[1] += s1
		sums[2] += s2
		sums[3] += s3
	}
}

// powers sums one variable, up to the fourth degree.
func (s sweep) powers(of *sample, shifts []float64) {
	xs := of.values[0]
	x0 := shifts[0]
	var s0, s1, s2, s3 float64
	for i, at := s.first, s.from; i != s.end; i += s.step {
		for stop := s.stop(i); at != stop; at += s.step {
			x := xs[at] - x0
			xx := x * x
			s0, s1, s2, s3 = s0+x, s1+x*x, s2+xx*x, s3+xx*xx
		}
		sums := (*[4]float64)(s.record(i))
		sums[0] += s0
		sums[1] += s1
		sums[2] += s2
		sums[3] += s3
	}
}

// squaresOfTwo sums two variables, up to the second degree.
func (s sweep) squaresOfTwo(of *sample, shifts []float64) {
	xs, ys := of.values[0], of.values[1]
	x0, y0 := shifts[0], shifts[1]
	var s0, s1, s2, s3, s4 float64
	for i, at := s.first, s.from; i != s.end; i += s.step {
		for stop := s.stop(i); at != stop; at += s.step {
			x, y := xs[at]-x0, ys[at]-y0
			s0, s1, s2, s3, s4 = s0+x, s1+y, s2+x*x, s3+y*x, s4+y*y
		}
		sums := (*[5]float64)(s.record(i))
		sums[0] += s0
		sums[1] += s1
		sums[2] += s2
		sums[3] += s3
		sums[4] += s4
	}
}

// cubesOfTwo sums two variables, up to the third degree.
func (s sweep) cubesOfTwo(of *sample, shifts []float64) {
	xs, ys := of.values[0], of.values[1]
	x0, y0 := shifts[0], shifts[1]
	var s0, s1, s2, s3, s4, s5, s6, s7, s8 float64
	for i, at := s.first, s.from; i != s.end; i += s.step {
		for stop := s.stop(i); at != stop; at += s.step {
			x, y := xs[at]-x0, ys[at]-y0
			s0, s1, s2, s3, s4 = s0+x, s1+y, s2+x*x, s3+y*x, s4+y*y
			s5, s6, s7, s8 = s5+x*x*x, s6+y*x*x, s7+y*y*x, s8+y*y*y
		}
		sums := (*[9]float64)(s.record(i))
		sums[0] += s0
		sums[1] += s1
		sums[2] += s2
		sums[3] += s3
		sums[4] += s4
		sums[5] += s5
		sums[6] += s6
		sums[7] += s7
		sums[8] += s8
	}
}

// squaresOfThree sums three variables, up to the second degree.
func (s sweep) squaresOfThree(of *sample, shifts []float64) {
	xs, ys, zs := of.values[0], of.values[1], of.values[2]
	x0, y0, z0 := shifts[0], shifts[1], shifts[2]
	var s0, s1, s2, s3, s4, s5, s6, s7, s8 float64
	for i, at := s.first, s.from; i != s.end; i += s.step {
		for stop := s.stop(i); at != stop; at += s.step {
			x, y, z := xs[at]-x0, ys[at]-y0, zs[at]-z0
			s0, s1, s2 = s0+x, s1+y, s2+z
			s3, s4, s5, s6, s7, s8 = s3+x*x, s4+y*x, s5+y*y, s6+z*x, s7+z*y, s8+z*z
		}
		sums := (*[9]float64)(s.record(i))
		sums[0] += s0
		sums[1] += s1
		sums[2] += s2
		sums[3] += s3
		sums[4] += s4
		sums[5] += s5
		sums[6] += s6
		sums[7] += s7
		sums[8] += s8
	}
}

// squaresOfFour sums four variables, up to the second degree.
func (s sweep) squaresOfFour(of *sample, shifts []float64) {
	ws, xs, ys, zs := of.values[0], of.values[1], of.values[2], of.values[3]
	origin := (*[4]float64)(shifts)
	var t [14]float64 // too many for the registers
	for i, at := s.first, s.from; i != s.end; i += s.step {
		for stop := s.stop(i); at != stop; at += s.step {
			w, x, y, z := ws[at]-origin[0], xs[at]-origin[1], ys[at]-origin[2], zs[at]-origin[3]
			t[0], t[1], t[2], t[3] = t[0]+w, t[1]+x, t[2]+y, t[3]+z
			t[4], t[5], t[6] = t[4]+w*w, t[5]+x*w, t[6]+x*x
			t[7], t[8], t[9] = t[7]+y*w, t[8]+y*x, t[9]+y*y
			t[10], t[11], t[12], t[13] = t[10]+z*w, t[11]+z*x, t[12]+z*y, t[13]+z*z
		}
		sums := (*[14]float64)(s.record(i))
		for j := range t {
			sums[j] += t[j]
		}
	}
}
