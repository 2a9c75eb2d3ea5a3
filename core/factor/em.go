package factor

import "hyfa.dev/hyfa/core/kernel"

// plainEM is the textbook iteration: no expansion, and no memory of earlier steps.
type plainEM struct {
	*surface
}

func (f plainEM) try(next, from *point) {
	s, k := f.s, f.k
	back := f.transpose(from.unexpand)
	expanded := f.w // free between evaluations
	expanded.Copy(from.nextLoadings.Slice(0, s))
	f.Mul(expanded.Slice(s, k), from.nextFundamental, f.z.Slice(s, k))
	f.Mul(f.z.Slice(0, s), back.Slice(0, s), expanded)
	f.specific.Copy(from.nextSpecific)

	mix := f.matrix(k, k)
	addToDiagonal(mix, 1)
	fundamental := f.mul(f.corner(back, s, s), from.nextFundamental)
	for i := range fundamental.Rows {
		copy(mix.Row(s + i)[s:], fundamental.Row(i))
	}
	f.evaluate(next, func(_, _ kernel.Matrix) kernel.Matrix { return mix })
}

// retreat finds nothing else to try: an EM step can fall only by rounding.
func (plainEM) retreat(float64) bool { return false }
