package kernel

// Saturate keeps every thread's arithmetic units busy for the given number of rounds, with no memory traffic,
// and returns the floating-point operations done. Timing it measures the peak that products can be held against.
func (e *Engine) Saturate(rounds int) float64 {
	e.team.run(e.Threads(), e.Threads(), func(int) {
		if e.isa == Portable {
			peakPortable(rounds)
		} else {
			peakVector(e.isa, rounds)
		}
	})
	return float64(e.Threads()) * float64(rounds) * peakFlops[e.isa]
}

// peakFlops is the work of one round: multiply-adds × lanes × 2.
var peakFlops = []float64{Portable: 12 * 2, AVX2: 12 * 4 * 2, AVX512: 12 * 8 * 2, NEON: 24 * 2 * 2}

func peakPortable(rounds int) {
	half := 0.5
	a, b, c, d, e, f, g, h, i, j, k, l := 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0
	for range rounds {
		a, b, c, d = a*half+half, b*half+half, c*half+half, d*half+half
		e, f, g, h = e*half+half, f*half+half, g*half+half, h*half+half
		i, j, k, l = i*half+half, j*half+half, k*half+half, l*half+half
	}
	if a+b+c+d+e+f+g+h+i+j+k+l < 0 { // never; but without a use the loop would be compiled away
		panic("kernel: a sum of positive numbers is negative")
	}
}
