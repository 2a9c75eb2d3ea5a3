package simulate

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// Typical of daily stock returns, and mild enough that the fourth moment is finite.
const (
	garchAlpha       = 0.06
	garchBeta        = 0.92
	degreesOfFreedom = 6.0
)

// garch is a GARCH(1,1) process with Student-t innovations and a long-run variance of 1:
//
//	εₜ = σₜ·zₜ,   σ²ₜ₊₁ = (1 − α − β) + α·ε²ₜ + β·σ²ₜ
//
// The zero value starts at the long-run variance.
type garch struct {
	excess float64 // σ² − 1
}

func (g *garch) next(random *rand.Rand) float64 {
	unitScale := math.Sqrt((degreesOfFreedom - 2) / degreesOfFreedom)
	innovation := distuv.StudentsT{Sigma: unitScale, Nu: degreesOfFreedom, Src: random}.Rand()
	shock := math.Sqrt(1+g.excess) * innovation
	g.excess = garchAlpha*(shock*shock-1) + garchBeta*g.excess
	return shock
}
