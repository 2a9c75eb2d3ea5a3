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

// Up to ±flat, tanh is taken from a table of parabolas that join up. That is within 3e-7, and many times faster.
const (
	flat      = 8
	perUnit   = 64
	parabolas = 2*flat*perUnit + 1
)

// curve has the coefficients of each parabola, as a function of perUnit·x.
var curve = func() (table [parabolas][3]float64) {
	for k := range table {
		u := float64(k - flat*perUnit)
		left, middle, right := math.Tanh((u-0.5)/perUnit), math.Tanh(u/perUnit), math.Tanh((u+0.5)/perUnit)
		slope, bend := right-left, 2*(left+right-2*middle)
		table[k] = [3]float64{middle - u*(slope-u*bend), slope - 2*u*bend, bend}
	}
	return table
}()

// squash sets each dst to shift + scale·tanh(scale·src), which is tanh for (0, 1) and the logistic function for (½, ½).
func squash(dst, src []float64, shift, scale float64) {
	const rounder = 3 << 51 // adding it leaves the nearest integer in the low bits
	stretch := scale * perUnit
	for i, x := range src[:len(dst)] {
		u := x * stretch
		if k := math.Float64bits(u+(rounder+flat*perUnit)) - math.Float64bits(rounder); k < parabolas {
			c := &curve[k]
			dst[i] = shift + scale*(c[0]+u*(c[1]+u*c[2]))
		} else {
			dst[i] = shift + math.Copysign(scale, u)
		}
	}
}

func tanh(dst, src []float64)     { squash(dst, src, 0, 1) }
func logistic(dst, src []float64) { squash(dst, src, 0.5, 0.5) }
