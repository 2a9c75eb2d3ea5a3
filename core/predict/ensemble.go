package predict

import (
	"context"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
)

// ensemble is the predictors whose forecasts are averaged.
type ensemble []session.Predictor

func (e ensemble) ask(
	ctx context.Context, round session.Round, present risk.CrossSection,
) (answers []session.Prediction, _ error) {
	for _, p := range e {
		answer, err := session.Ask(ctx, p, round, present)
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

// blanked returns the last round's forecast again, with each feature in turn set to 0.
func (e ensemble) blanked(ctx context.Context, last session.Round, present risk.CrossSection) ([][]float64, error) {
	last.Returns, last.Sections, last.Train, last.Blank = nil, nil, false, true
	answers, err := e.ask(ctx, last, present)
	if err != nil {
		return nil, err
	}
	return mean(answers)[1:], nil
}

// mean returns the mean of the answers' forecasts, and then of each blanked one.
func mean(answers []session.Prediction) [][]float64 {
	if len(answers) == 1 {
		return append([][]float64{answers[0].Returns}, answers[0].Blanked...)
	}
	means := make([][]float64, 1+len(answers[0].Blanked))
	for k := range means {
		means[k] = make([]float64, len(answers[0].Returns))
	}
	for _, answer := range answers {
		for k, returns := range append([][]float64{answer.Returns}, answer.Blanked...) {
			for i, r := range returns {
				means[k][i] += r / float64(len(answers))
			}
		}
	}
	return means
}
