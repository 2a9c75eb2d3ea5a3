package track

import (
	"context"
	"math"
	"strconv"
	"time"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/factor"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// findFactors takes the leading eigenvectors of the correlations, and lowers their eigenvalues by most of the last.
func (c *covariance) findFactors(ctx context.Context, scores kernel.Matrix) error {
	const mostFactors, lowering = 20, 0.7
	moving := 0
	for _, deviation := range c.deviations {
		if deviation > tiny {
			moving++
		}
	}
	k := min(mostFactors, moving/8, scores.Rows/10)
	c.loadings, c.residual = kernel.NewMatrix(scores.Cols, k), filled(scores.Cols, 1)
	if k == 0 {
		return nil
	}
	model, err := principal(ctx, c.engine, scores, k)
	if err != nil {
		return err
	}
	values := make([]float64, k)
	for place, i := range model.Covered() {
		for f, loading := range model.Exposures.RawRowView(place) {
			c.loadings.Set(i, f, loading)
			values[f] += loading * loading
		}
	}
	for i := range c.residual {
		row := c.loadings.Row(i)
		for f, value := range values {
			row[f] *= math.Sqrt(float64(scores.Rows) * max(1-lowering*values[k-1]/max(value, tiny), 0))
		}
		c.residual[i] = max(1-kernel.Dot(row, row), factor.FloorShare)
	}
	return nil
}

// principal returns the leading factors of rows that weigh the same.
func principal(ctx context.Context, e *kernel.Engine, rows kernel.Matrix, k int) (*risk.Model, error) {
	update := risk.Update{Returns: rows}
	for i := range rows.Cols {
		update.Assets = append(update.Assets, strconv.Itoa(i))
	}
	for t := range rows.Rows {
		update.Dates = append(update.Dates, time.Unix(int64(t), 0))
	}
	var history risk.History
	if err := history.Apply(update); err != nil {
		return nil, err
	}
	problem := risk.Problem{History: &history, Memory: risk.Memory{Window: rows.Rows}, Engine: e}
	fit, err := factor.Principal(ctx, problem, k)
	return fit.Model, err
}

// findPeers gives each industry a factor that explains the mean residual correlation within it, if that is positive.
func (c *covariance) findPeers() {
	c.peers = make([]float64, len(c.residual))
	members := map[int][]int{}
	for i, industry := range c.industries {
		if industry >= 0 && c.deviations[i] > tiny {
			members[industry] = append(members[industry], i)
		}
	}
	for _, assets := range members {
		scores, loadings := make([]float64, c.scores.Cols), make([]float64, c.loadings.Cols)
		for _, i := range assets {
			floats.AddScaled(scores, 1/math.Sqrt(c.residual[i]), c.scores.Row(i))
			floats.AddScaled(loadings, 1/math.Sqrt(c.residual[i]), c.loadings.Row(i))
		}
		n := float64(len(assets))
		mean := (kernel.Dot(scores, scores) - kernel.Dot(loadings, loadings) - n) / max(n*(n-1), 1)
		for _, i := range assets {
			c.peers[i] = math.Sqrt(min(max(mean, 0), 0.9) * c.residual[i])
		}
	}
}
