package simulate

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// PaperScale divides the paper's data down to the size of returns. It adds m·ln(PaperScale) to the
// log-likelihood of m assets.
const PaperScale = 1000

const (
	paperFactors  = 10 // given, and as many hidden
	paperBudget   = 13 // the most factors that the paper's models fit
	paperNoise    = 5
	paperStrength = 3 // of each hidden factor
)

// PaperSpec chooses one of the hybrid factor analysis paper's synthetic experiments.
// A zero field takes the paper's value.
type PaperSpec struct {
	Experiment int // 1, 2 or 3; the default is 1
	Assets     int
	Periods    int
	Noise      float64 // δ; the default is 5
	Seed       uint64
}

var experiments = map[int]struct {
	assets, periods int
	strengths       [paperFactors]float64 // the diagonal of Σ₁
}{
	1: {500, 50_100, [...]float64{5, 5, 5, 5, 5, 5, 5, 5, 5, 5}},
	2: {1000, 4200, [...]float64{5, 5, 5, 5, 5, 5, 5, 5, 5, 5}},
	3: {1000, 4200, [...]float64{5, 5, 5, 3, 3, 3, 3, 1, 1, 1}},
}

// Paper draws the returns
//
//	Y = (C₁·Σ₁·F₁ + 3·C₂·F₂ + δ·E) / PaperScale
//
// where Σ₁ is diagonal and the rest is standard normal. The ten columns of C₁ are the market's static exposures,
// and the ten of C₂ stay hidden.
func Paper(spec PaperSpec) (*Market, error) {
	spec.Experiment = cmp.Or(spec.Experiment, 1)
	experiment, ok := experiments[spec.Experiment]
	if !ok {
		return nil, fmt.Errorf("the paper has experiments 1, 2 and 3, not %d", spec.Experiment)
	}
	spec.Assets = cmp.Or(spec.Assets, experiment.assets)
	spec.Periods = cmp.Or(spec.Periods, experiment.periods)
	spec.Noise = cmp.Or(spec.Noise, paperNoise)
	if spec.Noise < 0 || math.IsNaN(spec.Noise) || math.IsInf(spec.Noise, 0) {
		return nil, fmt.Errorf("noise must be a positive number, not %v", spec.Noise)
	}
	m, err := newMarket(spec.Assets, spec.Periods, paperBudget)
	if err != nil {
		return nil, err
	}

	random := newRandom(spec.Seed)
	given, hidden := normals(random, spec.Assets, paperFactors), normals(random, spec.Assets, paperFactors)
	var loadings mat.Dense
	loadings.Augment(given, hidden)
	factors := mat.NewVecDense(2*paperFactors, nil)
	for t := range spec.Periods {
		for j, strength := range experiment.strengths {
			factors.SetVec(j, strength*random.NormFloat64())
			factors.SetVec(paperFactors+j, paperStrength*random.NormFloat64())
		}
		returns := m.Returns.RawRowView(t)
		mat.NewVecDense(spec.Assets, returns).MulVec(&loadings, factors)
		for i := range returns {
			returns[i] = (returns[i] + spec.Noise*random.NormFloat64()) / PaperScale
		}
	}

	m.Factors = numbered("f", paperFactors)
	m.Exposures = []Exposures{{Values: given}}
	m.files = func() []File {
		return []File{
			m.wideFile("returns.csv", m.Dates, returnDigits, m.Returns.At),
			csvFile("exposures.csv", m.writeExposures),
			m.studyFile("paper.hcl.tmpl", spec, paperBudget),
		}
	}
	return m, nil
}
