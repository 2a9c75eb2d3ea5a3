package wire

import (
	"hyfa.dev/hyfa/core/risk"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// EncodeStep returns the message for a step, without its InSample.
func EncodeStep(s risk.Step) *pb.Step {
	return &pb.Step{
		Candidates: Each(s.Candidates, encodeCandidate), Budget: Optional[int64](s.Budget), State: s.State, Seed: s.Seed,
		Scores: Each(s.Scores, func(scores []float64) *pb.Numbers { return &pb.Numbers{Items: scores} }),
	}
}

// DecodeStep is the inverse of EncodeStep.
func DecodeStep(s *pb.Step) risk.Step {
	return risk.Step{
		Candidates: Each(s.GetCandidates(), decodeCandidate), Budget: Optional[int](s.Budget),
		State: s.GetState(), Seed: s.GetSeed(), Scores: Each(s.GetScores(), (*pb.Numbers).GetItems),
	}
}

// EncodeSelection returns the message for a selection.
func EncodeSelection(s risk.Selection) *pb.Selection {
	return &pb.Selection{Proposals: Each(s.Proposals, EncodeSet), Choice: int64(s.Choice), State: s.State}
}

// DecodeSelection is the inverse of EncodeSelection.
func DecodeSelection(s *pb.Selection) risk.Selection {
	return risk.Selection{Proposals: Each(s.GetProposals(), DecodeSet), Choice: int(s.GetChoice()), State: s.GetState()}
}

// EncodeSet returns the message for a set.
func EncodeSet(s risk.Set) *pb.Set {
	return &pb.Set{Candidates: integers[int64](s.Candidates), Statistical: Optional[int64](s.Statistical)}
}

// DecodeSet is the inverse of EncodeSet.
func DecodeSet(s *pb.Set) risk.Set {
	if s == nil {
		return risk.Set{}
	}
	return risk.Set{Candidates: integers[int](s.GetCandidates()), Statistical: Optional[int](s.Statistical)}
}

func encodeCandidate(c risk.Candidate) *pb.Candidate {
	return &pb.Candidate{Name: c.Name, Columns: c.Columns}
}

func decodeCandidate(c *pb.Candidate) risk.Candidate {
	return risk.Candidate{Name: c.GetName(), Columns: c.GetColumns()}
}
