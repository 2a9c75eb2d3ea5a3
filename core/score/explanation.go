package score

// Explanation sums over assets what a factor model says that it explains, and what it does.
// It stays zero for a full covariance.
type Explanation struct {
	Variances, Specific float64 // as forecast

	// The squares of the returns, and of what is left of each once it is predicted from all the others.
	Returns, Residuals float64
}

// Add pools another period into e.
func (e *Explanation) Add(other Explanation) {
	e.Variances += other.Variances
	e.Specific += other.Specific
	e.Returns += other.Returns
	e.Residuals += other.Residuals
}

// FactorShare returns the share of the forecast variance that is due to factors.
func (e Explanation) FactorShare() float64 { return 1 - e.Specific/e.Variances }

// Explained returns the realised R². No return helps to predict itself, so idle factors lower it.
func (e Explanation) Explained() float64 { return 1 - e.Residuals/e.Returns }
