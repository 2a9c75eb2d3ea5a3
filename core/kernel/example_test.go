package kernel_test

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/kernel"
)

// The second moments of three periods' returns, and their product with one portfolio.
func Example() {
	engine := kernel.New(1)
	returns := kernel.FromGonum(mat.NewDense(3, 2, []float64{
		2, 0,
		0, 2,
		2, 2,
	}))
	s := kernel.NewSymmetric(2)
	engine.Update(s, 0, returns, []float64{0.25, 0.25, 0.5})

	portfolio, product := kernel.FromGonum(mat.NewDense(1, 2, []float64{1, -1})), kernel.NewMatrix(1, 2)
	engine.MulSymmetric(product, portfolio, s)
	fmt.Printf("%.1f %.1f\n", s.At(0, 0), s.At(0, 1))
	fmt.Printf("%.1f\n", product.Row(0))
	// Output:
	// 3.0 2.0
	// [1.0 -1.0]
}
