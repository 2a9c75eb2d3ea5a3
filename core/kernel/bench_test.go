package kernel

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
)

func benchmark(b *testing.B, name string, flops int, run func(e *Engine)) {
	for _, threads := range []int{1, runtime.GOMAXPROCS(0)} {
		b.Run(fmt.Sprintf("%s/threads=%d", name, threads), func(b *testing.B) {
			e := New(threads)
			for b.Loop() {
				run(e)
			}
			b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}

func BenchmarkMulSymmetric(b *testing.B) {
	for _, shape := range [][2]int{{50, 5}, {194, 15}, {500, 13}, {1000, 13}, {3000, 1}, {3000, 40}} {
		m, k := shape[0], shape[1]
		s, factors, dst := NewSymmetric(m), filled(k, m, rand.NormFloat64), NewMatrix(k, m)
		New(1).Update(s, 0, factors, filled(1, k, rand.Float64).Row(0))
		benchmark(b, fmt.Sprintf("%dx%d", m, k), 2*m*m*k, func(e *Engine) { e.MulSymmetric(dst, factors, s) })
	}
}

func BenchmarkRows(b *testing.B) {
	for _, shape := range [][3]int{{1000, 1000, 13}, {500, 4079, 30}, {2500, 5000, 40}, {13, 1000, 13}, {15, 265, 15}} {
		n, m, k := shape[0], shape[1], shape[2]
		y, factors, z := filled(n, m, rand.NormFloat64), filled(k, m, rand.NormFloat64), filled(k, n, rand.NormFloat64)
		scores, dst := NewMatrix(k, n), NewMatrix(k, m)
		benchmark(b, fmt.Sprintf("MulT/%dx%dx%d", n, m, k), 2*n*m*k, func(e *Engine) { e.MulT(scores, factors, y) })
		benchmark(b, fmt.Sprintf("Mul/%dx%dx%d", n, m, k), 2*n*m*k, func(e *Engine) { e.Mul(dst, z, y) })
	}
}

func BenchmarkUpdate(b *testing.B) {
	for _, shape := range [][2]int{{1, 1000}, {10, 1000}, {1272, 265}, {1000, 1000}, {500, 3000}} {
		n, m := shape[0], shape[1]
		s, y, weights := NewSymmetric(m), filled(n, m, rand.NormFloat64), filled(1, n, rand.Float64).Row(0)
		benchmark(b, fmt.Sprintf("%dx%d", n, m), n*m*m, func(e *Engine) { e.Update(s, 0.5, y, weights) })
	}
}
