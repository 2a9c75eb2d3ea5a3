package network

import "math"

// rectify sets each value to max(0, value). A branch would be mispredicted half the time.
func rectify(values []float64) {
	for ; len(values) >= 4; values = values[4:] {
		values[0], values[1] = positive(values[0]), positive(values[1])
		values[2], values[3] = positive(values[2]), positive(values[3])
	}
}

func positive(v float64) float64 {
	bits := int64(math.Float64bits(v))
	return math.Float64frombits(uint64(bits &^ (bits >> 63)))
}

// silence clears the slopes of the units that rectify set to 0.
func silence(slopes, values []float64) {
	for ; len(values) >= 4 && len(slopes) >= 4; values, slopes = values[4:], slopes[4:] {
		slopes[0], slopes[1] = ifPositive(slopes[0], values[0]), ifPositive(slopes[1], values[1])
		slopes[2], slopes[3] = ifPositive(slopes[2], values[2]), ifPositive(slopes[3], values[3])
	}
}

func ifPositive(slope, value float64) float64 {
	return math.Float64frombits(math.Float64bits(slope) & uint64(-int64(math.Float64bits(value))>>63))
}

// squash sets each dst to shift + scale·tanh(scale·src), which is tanh for (0, 1) and the logistic function for
// (½, ½). It cuts Lambert's continued fraction short, which is within 7e-6 of tanh and several times faster.
func squash(dst, src []float64, shift, scale float64) {
	const flat = 6.297 // where the fraction reaches 1
	for i, x := range src[:len(dst)] {
		if x *= scale; x > flat {
			x = flat
		} else if x < -flat {
			x = -flat
		}
		s := x * x
		above := (((s+990)*s+135135)*s+4729725)*s + 34459425
		below := (((45*s+13860)*s+945945)*s+16216200)*s + 34459425
		dst[i] = shift + scale*x*above/below
	}
}

func tanh(dst, src []float64)     { squash(dst, src, 0, 1) }
func logistic(dst, src []float64) { squash(dst, src, 0.5, 0.5) }
