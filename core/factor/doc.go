// Package factor fits and evaluates Gaussian factor models, for built-in and outside estimators alike.
//
// Returns are y ~ N(0, Ω), with Ω = C₁·X·C₁ᵀ + C₂·C₂ᵀ + R. The fundamental exposures C₁ are given; their covariance
// X, the statistical loadings C₂ and the diagonal R are fitted by [Solver.Fit]. Either block may be empty.
//
// Loadings are held a factor to a row, so a formula's m×k matrix is k×m here. Nothing of size m×m is ever inverted.
package factor
