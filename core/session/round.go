package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
)

// Round is one close's work, done in the order of its fields. Each cross-section is sent once.
type Round struct {
	Features []string // the same in every round

	Returns  []float64           // of the last round's last cross-section; nil in the first round
	Sections []risk.CrossSection // the last is the present, and has no returns; with none, the present stays

	Train  bool  // it must be set in the first round
	Window int   // the most cross-sections to train on; the same in every round
	Use    []int // the features to train on, ascending; nil is all

	Blank bool // also forecast with each feature in use set to 0

	Seed    uint64
	Threads int
	Tuning  kernel.Tuning
}

// Prediction is the result of a Round.
type Prediction struct {
	Returns []float64   // for each of the present assets
	Blanked [][]float64 // the same, for each feature in use; nil unless wanted

	// Only if it trained:
	Chosen   map[string]float64
	Warnings []string
}

// Ask is the only door through which forecasts enter a job: it checks the answer to a round about the present.
func Ask(ctx context.Context, p Predictor, r Round, present risk.CrossSection) (Prediction, error) {
	answer, err := p.Predict(ctx, r)
	if err != nil {
		return answer, err
	}
	r.Sections = []risk.CrossSection{present}
	return answer, Testify(p, answer.Check(r))
}

// Check reports a prediction that is no answer to the round, whose Sections must end in the present.
func (p Prediction) Check(r Round) error {
	blanks := 0
	if r.Blank {
		blanks = cmp.Or(len(r.Use), len(r.Features))
	}
	if len(p.Blanked) != blanks {
		return fmt.Errorf("the predictor blanked %d features of %d", len(p.Blanked), blanks)
	}
	assets := len(r.Sections[len(r.Sections)-1].Assets)
	for _, forecasts := range append([][]float64{p.Returns}, p.Blanked...) {
		if len(forecasts) != assets {
			return fmt.Errorf("the predictor returned %d forecasts for %d assets", len(forecasts), assets)
		}
		if i := slices.IndexFunc(forecasts, notFinite); i >= 0 {
			return fmt.Errorf("the predictor's forecast %d of %d is %v", i+1, assets, forecasts[i])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Chosen)) {
		if notFinite(p.Chosen[name]) {
			return fmt.Errorf("the predictor chose %s = %v", name, p.Chosen[name])
		}
	}
	return nil
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
