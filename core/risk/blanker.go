package risk

import "context"

// Blanker is a Forecaster that has a quicker way to forecast without each feature than to be asked once for each.
type Blanker interface {
	Forecaster
	// Blanked returns, for each feature, what Forecast would if that were 0 in every cross-section of the query.
	Blanked(ctx context.Context, q Query) ([][]float64, error)
}
