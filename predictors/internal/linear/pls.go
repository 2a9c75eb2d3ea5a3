package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hyfa.dev/hyfa/core/kernel"
)

// mostComponents is the most that validation tries. By then the fit is close to least squares.
const mostComponents = 8

// PLS is partial least squares on features that are scaled to variance 1.
type PLS struct {
	Components *int `option:"components" min:"1" help:"the most blends of features to regress on; by default, validated"`
}

func (p PLS) grid(m *moments) grid {
	if p.Components != nil {
		return nil
	}
	counts := []float64{1}
	for count := 2; count <= min(m.features, mostComponents); count++ {
		counts = append(counts, float64(count))
	}
	return grid{}.open("components", nil, counts...)
}

// solver must be asked for ever more components.
func (p PLS) solver(_ context.Context, m *moments, _ bool) solver {
	fit := &components{moments: m, w: make([]float64, m.features), unexplained: slices.Clone(m.cross())}
	return func(s setting) ([]float64, bool) {
		wanted := int(s["components"])
		if p.Components != nil {
			wanted = *p.Components
		}
		for len(fit.blends) < min(wanted, m.features) {
			if !fit.add() {
				break
			}
		}
		return fit.w, true
	}
}

// components is the algorithm of Dayal and MacGregor, which needs only covariances.
type components struct {
	*moments
	w           []float64
	unexplained []float64   // the covariance of each feature with what w leaves of the target
	blends      [][]float64 // of the features: uncorrelated, and each of variance 1
	loadings    [][]float64 // the covariances of each blend with the features
}

// add regresses on one more blend, unless the features have nothing more to explain.
func (c *components) add() bool {
	const exhausted = 1e-24 // of the target's variance
	blend, loading := make([]float64, c.features), make([]float64, c.features)
	for j, v := range c.unexplained {
		if c.variance(j) > 0 {
			blend[j] = v / c.variance(j)
		}
	}
	size := kernel.LongDot(blend, c.unexplained)
	for k, earlier := range c.blends {
		floats.AddScaled(blend, -kernel.LongDot(c.loadings[k], blend), earlier)
	}
	for j := range loading {
		loading[j] = kernel.LongDot(blend, c.row(j))
	}
	variance := kernel.LongDot(blend, loading)
	if size <= exhausted*c.variance(c.features) || variance <= collinear*size {
		return false
	}
	floats.Scale(1/math.Sqrt(variance), blend)
	floats.Scale(1/math.Sqrt(variance), loading)
	slope := kernel.LongDot(blend, c.unexplained)
	floats.AddScaled(c.w, slope, blend)
	floats.AddScaled(c.unexplained, -slope, loading)
	c.blends, c.loadings = append(c.blends, blend), append(c.loadings, loading)
	return true
}
