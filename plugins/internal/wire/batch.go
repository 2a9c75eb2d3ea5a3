package wire

import (
	"encoding/json"
	"errors"
	"time"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// Batch returns the message for b, and adds its matrices to the payload.
func (o *Outgoing) Batch(b session.Batch) *pb.Batch {
	message := &pb.Batch{
		Release: integers[uint64](b.Release), Updates: Each(b.Updates, o.update), Fetch: integers[uint64](b.Fetch),
		HalfLife: b.Memory.HalfLife, Window: int64(b.Memory.Window), Seed: b.Seed,
		Recurring: b.Recurring, Threads: int64(b.Threads), ExportMoments: b.ExportMoments,
		Requests: Each(b.Requests, func(r session.Request) *pb.FitRequest {
			return &pb.FitRequest{
				Set: EncodeSet(r.Set), FromHandle: uint64(r.From), ToHandle: uint64(r.To), Start: r.Start, ExportState: r.Export,
			}
		}),
	}
	if b.Explain != nil {
		message.Explain = EncodeSet(*b.Explain)
	}
	message.Tuning = encodeTuning(b.Tuning)
	return message
}

func encodeTuning(t kernel.Tuning) []byte {
	if !t.Valid() {
		return nil
	}
	text, _ := json.Marshal(t) // a struct of ints cannot fail
	return text
}

func (in *Incoming) tuning(text []byte) (t kernel.Tuning) {
	if len(text) > 0 {
		in.err = errors.Join(in.err, json.Unmarshal(text, &t))
	}
	return t
}

// Batch is the inverse of Outgoing.Batch.
func (in *Incoming) Batch(message *pb.Batch) (session.Batch, error) {
	b := session.Batch{
		Release: integers[session.Handle](message.GetRelease()), Fetch: integers[session.Handle](message.GetFetch()),
		Updates: Each(message.GetUpdates(), in.update), ExportMoments: message.GetExportMoments(),
		Memory: risk.Memory{HalfLife: message.GetHalfLife(), Window: int(message.GetWindow())},
		Seed:   message.GetSeed(), Recurring: message.GetRecurring(), Threads: int(message.GetThreads()),
		Requests: Each(message.GetRequests(), func(r *pb.FitRequest) session.Request {
			return session.Request{
				Set: DecodeSet(r.GetSet()), From: session.Handle(r.GetFromHandle()), To: session.Handle(r.GetToHandle()),
				Start: r.GetStart(), Export: r.GetExportState(),
			}
		}),
	}
	if message.GetExplain() != nil {
		b.Explain = new(DecodeSet(message.GetExplain()))
	}
	b.Tuning = in.tuning(message.GetTuning())
	return b, in.err
}

func (o *Outgoing) update(u risk.Update) *pb.Update {
	return &pb.Update{
		Assets: u.Assets, Dates: Each(u.Dates, time.Time.UnixMicro), Returns: o.padded(u.Returns),
		Fields:   eachValue(u.Fields, o.padded),
		Series:   eachValue(u.Series, func(values []float64) *pb.Numbers { return &pb.Numbers{Items: values} }),
		Universe: encodeIndexes(u.Universe), Moments: Each(u.Moments, o.moments),
		Cells: Each(u.Cells, func(c risk.Cell) *pb.Cell {
			return &pb.Cell{Period: int64(c.Period), Asset: int64(c.Asset), Value: c.Return, Span: int64(c.Span)}
		}),
		Exposures: Each(u.Exposures, func(e *risk.Exposures) *pb.Exposures {
			message := &pb.Exposures{Candidates: Each(e.Candidates, encodeCandidate), Values: o.padded(e.Values)}
			if !e.Date.IsZero() {
				message.Date = new(e.Date.UnixMicro())
			}
			return message
		}),
	}
}

func (in *Incoming) update(u *pb.Update) risk.Update {
	return risk.Update{
		Assets: u.GetAssets(), Dates: Each(u.GetDates(), decodeDate), Returns: in.matrix(u.GetReturns()),
		Fields:   eachValue(u.GetFields(), in.matrix),
		Series:   eachValue(u.GetSeries(), (*pb.Numbers).GetItems),
		Universe: decodeIndexes(u.GetUniverse()), Moments: Each(u.GetMoments(), in.moments),
		Cells: Each(u.GetCells(), func(c *pb.Cell) risk.Cell {
			return risk.Cell{Period: int(c.GetPeriod()), Asset: int(c.GetAsset()), Return: c.GetValue(), Span: int(c.GetSpan())}
		}),
		Exposures: Each(u.GetExposures(), func(message *pb.Exposures) *risk.Exposures {
			e := &risk.Exposures{Candidates: Each(message.GetCandidates(), decodeCandidate), Values: in.matrix(message.Values)}
			if message.Date != nil {
				e.Date = decodeDate(message.GetDate())
			}
			return e
		}),
	}
}

func (o *Outgoing) moments(m risk.SavedMoments) *pb.Moments {
	return &pb.Moments{
		HalfLife: m.Memory.HalfLife, Window: int64(m.Memory.Window),
		Periods: int64(m.Periods), Weight: m.Weight, Removed: int64(m.Removed), S: o.padded(m.S),
	}
}

func (in *Incoming) moments(m *pb.Moments) risk.SavedMoments {
	return risk.SavedMoments{
		Memory:  risk.Memory{HalfLife: m.GetHalfLife(), Window: int(m.GetWindow())},
		Periods: int(m.GetPeriods()), Weight: m.GetWeight(), Removed: int(m.GetRemoved()), S: in.matrix(m.GetS()),
	}
}

func decodeDate(microseconds int64) time.Time { return time.UnixMicro(microseconds).UTC() }

func eachValue[From, To any](items map[string]From, convert func(From) To) map[string]To {
	if len(items) == 0 {
		return nil
	}
	converted := make(map[string]To, len(items))
	for name, item := range items {
		converted[name] = convert(item)
	}
	return converted
}
