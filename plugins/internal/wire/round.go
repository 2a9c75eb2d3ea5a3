package wire

import (
	"errors"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// Round returns the message for r, and adds its matrices to the payload.
func (o *Outgoing) Round(r session.Round) *pb.Round {
	return &pb.Round{
		Features: r.Features, Returns: r.Returns, Train: r.Train, Window: int64(r.Window), Use: encodeIndexes(r.Use),
		Blank: r.Blank, Seed: r.Seed, Threads: int64(r.Threads), Tuning: encodeTuning(r.Tuning),
		Sections: Each(r.Sections, func(s risk.CrossSection) *pb.CrossSection {
			return &pb.CrossSection{
				Date: s.Date.UnixMicro(), Assets: integers[int64](s.Assets), Values: o.padded(s.Values), Returns: s.Returns,
			}
		}),
	}
}

// Round is the inverse of Outgoing.Round.
func (in *Incoming) Round(m *pb.Round) (session.Round, error) {
	r := session.Round{
		Features: m.GetFeatures(), Returns: m.GetReturns(), Train: m.GetTrain(), Window: int(m.GetWindow()),
		Use: decodeIndexes(m.GetUse()), Blank: m.GetBlank(), Seed: m.GetSeed(), Threads: int(m.GetThreads()),
		Tuning: in.tuning(m.GetTuning()),
		Sections: Each(m.GetSections(), func(s *pb.CrossSection) risk.CrossSection {
			return risk.CrossSection{
				Date: decodeDate(s.GetDate()), Assets: integers[int](s.GetAssets()),
				Values: in.matrix(s.GetValues()), Returns: s.GetReturns(),
			}
		}),
	}
	return r, in.err
}

// Prediction returns the message for a round's result or its error, and adds the forecasts to the payload.
func (o *Outgoing) Prediction(p session.Prediction, err error) *pb.Prediction {
	if err != nil {
		return &pb.Prediction{Problems: EncodeError(err)}
	}
	return &pb.Prediction{
		Chosen: p.Chosen, Warnings: Each(p.Warnings, validText),
		Returns: Each(append([][]float64{p.Returns}, p.Blanked...), func(returns []float64) *pb.Matrix {
			return o.matrix(1, len(returns), len(returns), returns)
		}),
	}
}

// Prediction is the inverse of Outgoing.Prediction.
func (in *Incoming) Prediction(m *pb.Prediction) (session.Prediction, error) {
	p := session.Prediction{Chosen: m.GetChosen(), Warnings: m.GetWarnings()}
	for i, message := range m.GetReturns() {
		var returns []float64
		if message.GetCols() != 0 {
			if row := in.matrix(message); row.Rows == 1 {
				returns = row.Row(0)
			}
		}
		if i == 0 {
			p.Returns = returns
		} else {
			p.Blanked = append(p.Blanked, returns)
		}
	}
	return p, errors.Join(DecodeError(m.GetProblems()), in.err)
}
