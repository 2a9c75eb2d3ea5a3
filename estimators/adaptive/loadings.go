package adaptive

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// denoised returns the loadings without their noise, and with their recent drift.
//
// A weak factor is usually a few related stocks. Once the factors are rotated to show that, a loading that stands out
// from what the asset's peers suggest is real, and a small one is noise.
func (f *fit) denoised(p peers) kernel.Matrix {
	const leastKept, doubt = 0.15, 5 // doubt is in squared standard errors
	k, m := f.loadings.Rows, f.loadings.Cols
	result := f.expected(p, f.loadings)
	if k == 0 {
		return result
	}
	copy(result.Row(0), f.loadings.Row(0)) // the market's loadings are far above their noise
	errors, inverse := make([]float64, m), make([]float64, m)
	for i, noise := 0, f.noise(); i < m; i++ {
		errors[i] = math.Sqrt(noise * f.specific[i] / f.coverage[i])
		inverse[i] = 1 / errors[i]
	}
	deviations := f.Zeros(k-1, m)
	floats.SubTo(deviations.Data, f.loadings.Slice(1, k).Data, result.Slice(1, k).Data)
	f.ScaleColumns(deviations, deviations, f.Row(inverse))

	rotation := f.sparsest(deviations)
	sparse := f.Product(rotation, deviations)
	for i, v := range sparse.Data {
		sparse.Data[i] = v * (leastKept*doubt + v*v) / (doubt + v*v)
	}
	f.TMulAdd(result.Slice(1, k), rotation, f.Scaled(sparse, errors))
	f.addDrift(result)
	return result
}

// sparsest returns the rotation of the rows of x that maximises their fourth powers, as quartimax does.
func (f *fit) sparsest(x kernel.Matrix) kernel.Matrix {
	const sweeps = 10
	rotation, cubes := f.Zeros(x.Rows, x.Rows), f.Zeros(x.Rows, x.Cols)
	for j := range x.Rows {
		rotation.Set(j, j, 1)
	}
	for range sweeps {
		f.Mul(cubes, rotation, x)
		for i, v := range cubes.Data {
			cubes.Data[i] = v * v * v
		}
		f.MulT(rotation, cubes, x)
		f.orthogonalise(rotation)
	}
	return rotation
}

// orthogonalise replaces a square matrix by the nearest rotation, by Newton and Schulz's iteration.
func (f *fit) orthogonalise(x kernel.Matrix) {
	const mostSteps, settled = 40, 1e-3
	defer f.Scope()()
	transposed, square, step := f.Zeros(x.Rows, x.Rows), f.Zeros(x.Rows, x.Rows), f.Zeros(x.Rows, x.Rows)
	floats.Scale(1/max(math.Sqrt(floats.Dot(x.Data, x.Data)), 1e-100), x.Data)
	for range mostSteps {
		transposed.Transpose(x)
		f.Mul(square, x, transposed)
		shortfall := 0.0
		for j := range x.Rows {
			shortfall += 1 - square.At(j, j)
		}
		if shortfall < settled {
			return
		}
		f.Mul(step, square, x)
		floats.Scale(1.5, x.Data)
		floats.AddScaled(x.Data, -0.5, step.Data)
	}
}

// addDrift adds a ridge regression of the latest residuals on the factors. Only strong factors can show drift in so
// few periods.
func (f *fit) addDrift(loadings kernel.Matrix) {
	const halfLife, reach, ridge, strong = 30, 200, 2.5, 30
	n := f.residuals.Rows
	first := max(0, n-reach)
	weights, limits := decaying(n-first, halfLife), make([]float64, loadings.Cols)
	for i, r := range f.specific {
		limits[i] = outlier * math.Sqrt(r)
	}
	scores, residuals := f.Zeros(loadings.Rows, n-first), f.Zeros(n-first, loadings.Cols)
	for t := range weights {
		calm, row := 1/math.Sqrt(f.turbulence[first+t]), residuals.Row(t)
		for j := range scores.Rows {
			scores.Set(j, t, calm*f.scores.At(j, first+t))
		}
		for i, r := range f.residuals.Row(first + t) {
			row[i] = clip(calm*r, limits[i])
		}
	}
	weighted := f.Scaled(scores, weights)
	gram := f.ProductT(weighted, scores)
	for j, strength := range f.strength {
		gram.Set(j, j, gram.At(j, j)+ridge*(1+strong/strength))
	}
	f.Invert(gram)
	f.MulAdd(loadings, f.Product(gram, weighted), residuals)
}

// followVolatility stretches an asset's loadings, but for the market's, when its specific risk is unusually high.
func (f *fit) followVolatility(loadings kernel.Matrix, specific []float64) {
	const elasticity = 0.2
	stretch := make([]float64, len(specific))
	for i, r := range specific {
		stretch[i] = elasticity * math.Log(r/f.specific[i])
	}
	mean := floats.Sum(stretch) / float64(len(stretch))
	for i, s := range stretch {
		stretch[i] = math.Exp(s - mean)
	}
	others := loadings.Slice(min(1, loadings.Rows), loadings.Rows)
	f.ScaleColumns(others, others, f.Row(stretch))
}

// withCrisisFactor adds a factor for how betas differ in turbulent periods, which the analysis played down.
// It is as volatile as the market, so that a hedge which holds only in calm periods shows as a risk.
func (f *fit) withCrisisFactor(loadings, covariance kernel.Matrix) (_, _ kernel.Matrix) {
	k := loadings.Rows
	if k == 0 {
		return loadings, covariance
	}
	market := f.scores.Slice(0, 1)
	weighted := f.Scaled(market, f.weights)
	floats.Scale(1/floats.Dot(weighted.Data, market.Data), weighted.Data)
	wider, widerCovariance := f.Zeros(k+1, loadings.Cols), f.Zeros(k+1, k+1)
	wider.Copy(loadings)
	f.Mul(wider.Slice(k, k+1), weighted, f.residuals)
	widerCovariance.Copy(covariance)
	widerCovariance.Set(k, k, covariance.At(0, 0))
	return wider, widerCovariance
}
