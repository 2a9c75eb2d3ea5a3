package wire

import (
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// EncodeDescription returns the message for d.
func EncodeDescription(d risk.Description) *pb.Component {
	return &pb.Component{
		Name: d.Name, Kind: string(d.Kind), Help: d.Help, Fingerprint: d.Fingerprint,
		Capabilities: &pb.Capabilities{
			Exposures: d.Exposures, PastExposures: d.PastExposures, Gaps: d.Gaps, Loglik: d.Loglik,
			OwnMemory: d.OwnMemory, Fields: d.Fields, Series: d.Series,
		},
		Options: Each(d.Options, func(o risk.Option) *pb.Option {
			return &pb.Option{
				Name: o.Name, Type: string(o.Type), DefaultValue: encodeValue(o.Default),
				Min: o.Min, Max: o.Max, Choices: o.Choices, Reads: string(o.Reads), Help: o.Help,
			}
		}),
	}
}

// DecodeDescription is the inverse of EncodeDescription.
func DecodeDescription(c *pb.Component) risk.Description {
	can := c.GetCapabilities()
	return risk.Description{
		Name: c.GetName(), Help: c.GetHelp(),
		Exposures: can.GetExposures(), PastExposures: can.GetPastExposures(), Gaps: can.GetGaps(),
		Loglik: can.GetLoglik(), OwnMemory: can.GetOwnMemory(), Fields: can.GetFields(), Series: can.GetSeries(),
		Kind: risk.Kind(c.GetKind()), Fingerprint: c.GetFingerprint(),
		Options: Each(c.GetOptions(), func(o *pb.Option) risk.Option {
			return risk.Option{
				Name: o.GetName(), Type: risk.OptionType(o.GetType()), Default: decodeValue(o.GetDefaultValue()),
				Min: o.Min, Max: o.Max, Choices: o.GetChoices(), Reads: risk.Input(o.GetReads()), Help: o.GetHelp(),
			}
		}),
	}
}

// EncodeChoice returns the message for a choice whose options are resolved.
func EncodeChoice(c session.Choice) *pb.Choice {
	message := &pb.Choice{Name: c.Name, Kind: string(c.Kind), Options: map[string]*pb.Value{}}
	for name, value := range c.Options {
		message.Options[name] = encodeValue(value)
	}
	return message
}

// DecodeChoice is the inverse of EncodeChoice.
func DecodeChoice(message *pb.Choice) session.Choice {
	c := session.Choice{Name: message.GetName(), Kind: risk.Kind(message.GetKind()), Options: risk.Options{}}
	for name, value := range message.GetOptions() {
		c.Options[name] = decodeValue(value)
	}
	return c
}

func encodeValue(value any) *pb.Value {
	switch v := value.(type) {
	case bool:
		return &pb.Value{Value: &pb.Value_Flag{Flag: v}}
	case int:
		return &pb.Value{Value: &pb.Value_Whole{Whole: int64(v)}}
	case float64:
		return &pb.Value{Value: &pb.Value_Number{Number: v}}
	case string:
		return &pb.Value{Value: &pb.Value_Text{Text: v}}
	case []string:
		return &pb.Value{Value: &pb.Value_Texts{Texts: &pb.Texts{Items: v}}}
	default:
		return nil
	}
}

func decodeValue(value *pb.Value) any {
	switch v := value.GetValue().(type) {
	case *pb.Value_Flag:
		return v.Flag
	case *pb.Value_Whole:
		return int(v.Whole)
	case *pb.Value_Number:
		return v.Number
	case *pb.Value_Text:
		return v.Text
	case *pb.Value_Texts:
		return v.Texts.GetItems()
	default:
		return nil
	}
}

// EncodePlanRequest returns the message that asks a component to check a job.
func EncodePlanRequest(c session.Choice, s risk.Shape) *pb.PlanRequest {
	return &pb.PlanRequest{
		Choice: EncodeChoice(c), Assets: int64(s.Assets), Periods: int64(s.Periods),
		Candidates: Each(s.Candidates, encodeCandidate), Selected: s.Selected, Budget: Optional[int64](s.Budget),
	}
}

// DecodePlanRequest is the inverse of EncodePlanRequest.
func DecodePlanRequest(r *pb.PlanRequest) (session.Choice, risk.Shape) {
	return DecodeChoice(r.GetChoice()), risk.Shape{
		Assets: int(r.GetAssets()), Periods: int(r.GetPeriods()),
		Candidates: Each(r.GetCandidates(), decodeCandidate), Selected: r.GetSelected(), Budget: Optional[int](r.Budget),
	}
}
