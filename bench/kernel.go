package bench

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
)

// KernelResult is one measurement of S·Bᵀ, counted as 2·m²·k flops.
type KernelResult struct {
	M           int     `json:"m"`
	K           int     `json:"k"`
	Threads     int     `json:"threads"`
	ISA         string  `json:"isa"`
	GFLOPS      float64 `json:"gflops"`
	Spread      float64 `json:"spread"` // interquartile range over median
	GonumGFLOPS float64 `json:"gonum_gflops"`
	PeakGFLOPS  float64 `json:"peak_gflops"`
	MaxError    float64 `json:"max_error"` // from gonum's result, relative to its largest element
	CPU         string  `json:"cpu"`
}

// Kernel times S·Bᵀ beside gonum and the peak of the same threads. It sets GOMAXPROCS while it runs,
// which is the only way to limit gonum.
func Kernel(ctx context.Context, config kernel.Config, m, k, samples int) (KernelResult, error) {
	const largest = 20_000 // where two copies of S take 6.4 GB
	if m < 1 || k < 1 || m > largest || k > largest {
		return KernelResult{}, fmt.Errorf("m and k must be from 1 to %d, not %d and %d", largest, m, k)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(config.Threads))
	e, random := config.New(), rand.New(rand.NewPCG(1, 1))
	s, theirS := kernel.NewSymmetric(m), mat.NewDense(m, m, nil)
	for i := range m {
		for j := range i + 1 {
			v := random.Float64() - 0.5
			s.Set(i, j, v)
			theirS.Set(i, j, v)
			theirS.Set(j, i, v)
		}
	}
	b, ours := randomMatrix(k, m), kernel.NewMatrix(k, m)
	theirB, theirs := mat.DenseCopyOf(b.Dense()), mat.NewDense(m, k, nil)

	var peakFlops float64
	timings, err := race(ctx, samples,
		func() { e.MulSymmetric(ours, b, s) },
		func() { theirs.Mul(theirS, theirB.T()) }, // the fastest way to spell it in gonum
		func() { peakFlops = e.Saturate(1 << 20) },
	)
	if err != nil {
		return KernelResult{}, err
	}
	got, want := mat.DenseCopyOf(ours.Dense().T()).RawMatrix().Data, theirs.RawMatrix().Data
	gigaflops := 2 * float64(m) * float64(m) * float64(k) / 1e9
	return KernelResult{
		M: m, K: k, Threads: e.Threads(), ISA: config.ISA.String(), CPU: CPU(),
		GFLOPS: gigaflops / timings[0].median(), Spread: timings[0].spread(),
		GonumGFLOPS: gigaflops / timings[1].median(), PeakGFLOPS: peakFlops / 1e9 / timings[2].quantile(0),
		MaxError: floats.Distance(got, want, math.Inf(1)) / floats.Norm(want, math.Inf(1)),
	}, nil
}

func randomMatrix(rows, cols int) kernel.Matrix {
	m, random := kernel.NewMatrix(rows, cols), rand.New(rand.NewPCG(2, 2))
	for i := range rows {
		for j := range cols {
			m.Set(i, j, random.Float64()-0.5)
		}
	}
	return m
}
