package kernel

func outerPortable(t *outerTile) {
	for s := range t.strips {
		y := t.y[s*t.yStrip:]
		for r := range t.rows {
			dst := (*[strip]float64)(t.dst[r*t.dstRow+s*t.dstStrip:])
			outerStrip(dst, t.keep, t.x[r*t.xRow+s*t.xStrip:], y, t.depth, t.xDepth, t.yDepth)
		}
	}
}

// outerStrip spells out its eight sums so that the compiler keeps them in registers.
func outerStrip(dst *[strip]float64, keep float64, x, y []float64, depth, xDepth, yDepth int) {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	if keep != 0 {
		s0, s1, s2, s3 = keep*dst[0], keep*dst[1], keep*dst[2], keep*dst[3]
		s4, s5, s6, s7 = keep*dst[4], keep*dst[5], keep*dst[6], keep*dst[7]
	}
	for d := range depth {
		scale, row := x[d*xDepth], (*[strip]float64)(y[d*yDepth:])
		s0 += scale * row[0]
		s1 += scale * row[1]
		s2 += scale * row[2]
		s3 += scale * row[3]
		s4 += scale * row[4]
		s5 += scale * row[5]
		s6 += scale * row[6]
		s7 += scale * row[7]
	}
	*dst = [strip]float64{s0, s1, s2, s3, s4, s5, s6, s7}
}

func dotPortable(t *dotTile) {
	b0, b1, b2, b3 := t.b[0][:t.length], t.b[1][:t.length], t.b[2][:t.length], t.b[3][:t.length]
	for r := range t.rows {
		var s0, s1, s2, s3 float64
		for i, a := range t.a[r*t.aRow:][:t.length] {
			s0 += a * b0[i]
			s1 += a * b1[i]
			s2 += a * b2[i]
			s3 += a * b3[i]
		}
		dst := t.dst[r*t.dstRow:][:dotCols]
		dst[0] += s0
		dst[1] += s1
		dst[2] += s2
		dst[3] += s3
	}
}

func hadamardPortable(dst, a, b, c []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	if c == nil {
		for i := range dst {
			dst[i] = a[i] * b[i]
		}
		return
	}
	for i, addend := range c[:len(dst)] {
		dst[i] = a[i]*b[i] + addend
	}
}
