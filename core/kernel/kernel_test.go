package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

var (
	awkwardSizes  = []int{1, 2, 7, 8, 9, 15, 16, 17, 25, 49, 63, 65, 127, 131, 515}
	awkwardCounts = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 29, 64}
)

// eachISA runs a test on every instruction set, and says so where it cannot.
func eachISA(t *testing.T, test func(t *testing.T, isa ISA)) {
	for _, name := range isaNames {
		t.Run(name, func(t *testing.T) {
			isa, err := ParseISA(name)
			if err != nil {
				t.Skipf("instruction set not run: %v", err)
			}
			test(t, isa)
		})
	}
}

// integers returns small whole numbers, whose sums are exact in any order, so results must be equal and not just close.
func integers(rng *rand.Rand, rows, cols int) Matrix {
	return filled(rows, cols, func() float64 { return float64(rng.IntN(17) - 8) })
}

func filled(rows, cols int, next func() float64) Matrix {
	m := NewMatrix(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Set(i, j, next())
		}
	}
	return m
}

// checkProduct runs compute on a dst full of rubbish with guards around it, and compares it with want.
func checkProduct(t *testing.T, name string, want mat.Matrix, compute func(dst Matrix)) {
	t.Helper()
	const guard = 12345.0
	rows, cols := want.Dims()
	whole := filled(rows+2, cols, func() float64 { return guard })
	compute(whole.Slice(1, rows+1))

	expected := filled(rows+2, cols, func() float64 { return guard })
	expected.Slice(1, rows+1).Copy(FromGonum(want))
	if !slices.Equal(whole.Data, expected.Data) {
		t.Fatalf("%s: the result, its padding or its guards differ from gonum's", name)
	}
}

func product(a, b mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Mul(a, b)
	return &p
}

func dense(s *Symmetric) *mat.Dense {
	d := mat.NewDense(s.Size(), s.Size(), nil)
	d.Apply(func(i, j int, _ float64) float64 { return s.At(i, j) }, d)
	return d
}

func TestProductsEqualGonum(t *testing.T) {
	eachISA(t, func(t *testing.T, isa ISA) {
		rng := rand.New(rand.NewPCG(1, 2))
		e := Config{ISA: isa, Threads: 2}.New()
		for _, m := range awkwardSizes {
			s := NewSymmetric(m)
			for i := range m {
				for j := range i + 1 {
					s.Set(i, j, float64(rng.IntN(17)-8))
				}
			}
			full := dense(s)
			for _, k := range awkwardCounts {
				n := 1 + rng.IntN(140)
				name := fmt.Sprintf("m=%d k=%d n=%d", m, k, n)
				b, y, z := integers(rng, k, m), integers(rng, n, m), integers(rng, k, n)
				checkProduct(t, "MulSymmetric "+name, product(b.Dense(), full), func(d Matrix) { e.MulSymmetric(d, b, s) })
				checkProduct(t, "Mul "+name, product(z.Dense(), y.Dense()), func(d Matrix) { e.Mul(d, z, y) })
				checkProduct(t, "MulT "+name, product(b.Dense(), y.Dense().T()), func(d Matrix) { e.MulT(d, b, y) })
				checkProduct(t, "Gram "+name, product(b.Dense(), b.Dense().T()), func(d Matrix) { e.Gram(d, b, b) })

				sum := product(z.Dense(), y.Dense())
				sum.Add(sum, b.Dense())
				checkProduct(t, "MulAdd "+name, sum, func(d Matrix) { d.Copy(b); e.MulAdd(d, z, y) })
				flipped := NewMatrix(n, k)
				flipped.Transpose(z)
				checkProduct(t, "TMulAdd "+name, sum, func(d Matrix) { d.Copy(b); e.TMulAdd(d, flipped, y) })
			}
		}
	})
}

func TestColumnRoutinesEqualGonum(t *testing.T) {
	eachISA(t, func(t *testing.T, isa ISA) {
		rng := rand.New(rand.NewPCG(3, 4))
		e := Config{ISA: isa}.New()
		for _, m := range awkwardSizes {
			a, b, scale := integers(rng, 5, m), integers(rng, 5, m), integers(rng, 1, m)
			scaled := product(a.Dense(), mat.NewDiagDense(m, scale.Row(0)))
			checkProduct(t, "ScaleColumns", scaled, func(d Matrix) { e.ScaleColumns(d, a, scale) })
			scaled.Add(scaled, b.Dense())
			checkProduct(t, "ScaleColumnsAdd", scaled, func(d Matrix) { e.ScaleColumnsAdd(d, a, scale, b) })

			var both mat.Dense
			both.MulElem(a.Dense(), b.Dense())
			sums := product(mat.NewDense(1, 5, []float64{1, 1, 1, 1, 1}), &both)
			checkProduct(t, "ColumnDots", sums, func(d Matrix) { e.ColumnDots(d, a, b) })

			weights := []float64{1, 2, 3, 4, 5}
			both.MulElem(a.Dense(), a.Dense())
			sums = product(mat.NewDense(1, 5, weights), &both)
			checkProduct(t, "ColumnSquares", sums, func(d Matrix) { e.ColumnSquares(d, a, weights) })
		}
	})
}

func TestUpdateEqualsGonum(t *testing.T) {
	eachISA(t, func(t *testing.T, isa ISA) {
		rng := rand.New(rand.NewPCG(5, 6))
		e := Config{ISA: isa, Threads: 2}.New()
		for _, m := range awkwardSizes[:len(awkwardSizes)-1] {
			s, want := NewSymmetric(m), mat.NewDense(m, m, nil)
			for _, n := range []int{300, 1, 3, 16, 17, 40} {
				y, weights := integers(rng, n, m), make([]float64, n)
				for i := range weights {
					weights[i] = []float64{1, 4, 0.25, -1}[rng.IntN(3+n%2)] // exact roots; negative when n is odd
				}
				e.Update(s, 0.5, y, weights)
				want.Scale(0.5, want)
				want.Add(want, product(product(y.Dense().T(), mat.NewDiagDense(n, weights)), y.Dense()))
				if !mat.Equal(dense(s), want) || !mat.Equal(s.Dense(), want) {
					t.Fatalf("m=%d n=%d: S differs from gonum's", m, n)
				}
			}
		}
	})
}

func TestInvertEqualsGonum(t *testing.T) {
	eachISA(t, func(t *testing.T, isa ISA) {
		rng := rand.New(rand.NewPCG(9, 10))
		e := Config{ISA: isa}.New()
		for _, k := range awkwardCounts {
			x := filled(k, 2*k+3, rng.NormFloat64).Dense()
			s := product(x, x.T())
			var want mat.Dense
			if err := want.Inverse(s); err != nil {
				t.Fatal(err)
			}
			wantLogDet, _ := mat.LogDet(s)
			got := FromGonum(s)
			logDet := e.Invert(got)
			if !mat.EqualApprox(got.Dense(), &want, 1e-11) || !(math.Abs(logDet-wantLogDet) < 1e-10) {
				t.Errorf("k=%d: the inverse differs from gonum's, or ln|S| is %v and not %v", k, logDet, wantLogDet)
			}
		}
		if logDet := e.Invert(FromGonum(mat.NewDense(2, 2, []float64{1, 2, 2, 1}))); !math.IsNaN(logDet) {
			t.Errorf("an indefinite matrix has ln|S| = %v", logDet)
		}
	})
}

// everything runs each threaded routine on real-valued data and returns all the results.
func everything(e *Engine) []float64 {
	const m, k, n = 531, 13, 290
	rng := rand.New(rand.NewPCG(7, 8))
	y, b := filled(n, m, rng.NormFloat64), filled(k, m, rng.NormFloat64)
	weights := filled(1, n, rng.Float64).Row(0)
	s, d, z, rows, gram := NewSymmetric(m), NewMatrix(k, m), NewMatrix(k, n), NewMatrix(k, m), NewMatrix(k, k)
	e.Update(s, 0, y, weights)
	e.Update(s, 0.99, y.Slice(0, 12), weights[:12])
	e.MulSymmetric(d, b, s)
	e.MulT(z, b, y)
	e.Mul(rows, z, y)
	e.Gram(gram, b, d)
	return slices.Concat(s.data, d.Data, z.Data, rows.Data, gram.Data)
}

func TestThreadsAndTuningChangeNoBit(t *testing.T) {
	eachISA(t, func(t *testing.T, isa ISA) {
		want := everything(Config{ISA: isa}.New())
		for _, c := range []Config{
			{ISA: isa, Threads: 2},
			{ISA: isa, Threads: 7, Tuning: Tuning{SymmetricDepth: 24, GeneralDepth: 5, UpdateDepth: 7, ThreadWork: 1}},
			{ISA: isa, Tuning: Tuning{SymmetricDepth: 4096, GeneralDepth: 999, UpdateDepth: 999, ThreadWork: 9}},
		} {
			if !slices.Equal(everything(c.New()), want) {
				t.Errorf("%+v changes the results", c)
			}
		}
	})
}

func TestAssemblyMatchesPortableTwinOnRealNumbers(t *testing.T) {
	want := everything(Config{}.New())
	eachISA(t, func(t *testing.T, isa ISA) {
		for i, got := range everything(Config{ISA: isa}.New()) {
			if !(math.Abs(got-want[i]) <= 1e-11*(100+math.Abs(want[i]))) {
				t.Fatalf("element %d is %v, and %v in portable Go", i, got, want[i])
			}
		}
	})
}

func TestEmptyShapes(t *testing.T) {
	e := New(2)
	e.MulSymmetric(NewMatrix(0, 5), NewMatrix(0, 5), NewSymmetric(5))
	e.Gram(NewMatrix(0, 0), NewMatrix(0, 5), NewMatrix(0, 5))
	e.Mul(NewMatrix(3, 0), NewMatrix(3, 2), NewMatrix(2, 0))
	zero := mat.NewDense(3, 5, nil)
	checkProduct(t, "Mul of no depth", zero, func(d Matrix) { e.Mul(d, NewMatrix(3, 0), NewMatrix(0, 5)) })
	checkProduct(t, "MulT of no depth", zero, func(d Matrix) { e.MulT(d, NewMatrix(3, 0), NewMatrix(5, 0)) })
}

func TestBadShapesPanicBeforeTheAssemblyRuns(t *testing.T) {
	unpadded := Matrix{Rows: 2, Cols: 5, Stride: 5, Data: make([]float64, 10)}
	for name, b := range map[string]Matrix{"wrong width": NewMatrix(2, 4), "no padding": unpadded} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			New(1).MulSymmetric(NewMatrix(2, 5), b, NewSymmetric(5))
		})
	}
}
