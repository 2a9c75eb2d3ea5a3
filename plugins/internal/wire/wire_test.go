package wire

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/mat"
	"google.golang.org/protobuf/proto"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	rt "hyfa.dev/hyfa/internal/risktest"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// carried returns a message as the other end gets it.
func carried[M proto.Message](t *testing.T, message M) M {
	t.Helper()
	encoded, err := proto.Marshal(message)
	rt.Check(t, err)
	decoded := message.ProtoReflect().New().Interface()
	rt.Check(t, proto.Unmarshal(encoded, decoded))
	return decoded.(M)
}

func inChunks(t *testing.T, out *Outgoing) *Incoming {
	in, chunks := &Incoming{}, 0
	rt.Check(t, out.Send(func(payload *pb.Payload, _ bool) error {
		in.Add(carried(t, payload))
		chunks++
		return nil
	}))
	rt.Equal(t, "the number of chunks", chunks, max(1, (out.Size()+ChunkSize-1)/ChunkSize))
	return in
}

func inAFile(t *testing.T, out *Outgoing) *Incoming {
	file, err := os.Create(filepath.Join(t.TempDir(), "payload"))
	rt.Check(t, err)
	pieces, in := out.Pieces(), &Incoming{}
	size, err := pieces.WriteTo(file)
	rt.Check(t, errors.Join(err, file.Close(), in.ReadFile(&pb.Payload{File: file.Name(), Size: size})))
	return in
}

func TestBatchRoundTrip(t *testing.T) {
	// With 13 assets padded to 16, the returns and the field make a part of a chunk, exactly one, and over two.
	for _, periods := range []int{3, ChunkSize/256 - 1, ChunkSize / 100} {
		u := rt.Draw(1, periods, 13, 2, 0).Update()
		u.Fields, u.Series = map[string]kernel.Matrix{"value": u.Returns}, map[string][]float64{"index": {1, 2}}
		u.Cells, u.Universe = []risk.Cell{{Period: 1, Asset: 2, Return: 0.5, Span: 3}}, []int{}
		u.Exposures[0].Date = u.Dates[1]
		want := session.Batch{
			Release: []session.Handle{1}, Updates: []risk.Update{u}, Fetch: []session.Handle{3, 4},
			Requests: []session.Request{
				{Set: risk.Set{Candidates: []int{0, 1}, Statistical: new(0)}, From: 2, To: 3},
				{To: 4, Start: risk.State("saved"), Export: true},
			},
			Memory: risk.Memory{HalfLife: 2.5, Window: 7}, Seed: 1 << 63, Recurring: true,
			Threads: 3, Tuning: kernel.DefaultTuning(),
		}
		for _, transport := range []func(*testing.T, *Outgoing) *Incoming{inChunks, inAFile} {
			var out Outgoing
			message := carried(t, out.Batch(want))
			got, err := transport(t, &out).Batch(message)
			rt.Check(t, err)
			rt.Equal(t, "the batch", got, want)
		}
	}
}

func TestAnswersRoundTrip(t *testing.T) {
	full := mat.NewSymDense(400, rt.Normals(1, 400, 400).RawMatrix().Data)
	want := session.Answers{
		Fits: []risk.Fit{{Loglik: 1.5, Iterations: 7, Unconverged: true, Warnings: []string{"odd"}, State: risk.State("s")}},
		Models: []*risk.Model{
			{Covariance: full},
			{Specific: []float64{1, 2}, Assets: []int{0, 5}},
			{ // views, whose rows do not follow each other
				Factors: []string{"a", "b"}, Specific: []float64{1, 2, 3},
				Exposures:        rt.Normals(2, 4, 5).Slice(1, 4, 3, 5).(*mat.Dense),
				FactorCovariance: full.SliceSym(398, 400).(*mat.SymDense),
			},
		},
	}
	var out Outgoing
	message := carried(t, out.Answers(want, nil))
	got, err := inChunks(t, &out).Answers(message)
	rt.Check(t, err)
	rt.Equal(t, "the fits", got.Fits, want.Fits)
	for i, model := range want.Models {
		rt.NearMatrix(t, "Ω", got.Models[i].Dense(), model.Dense(), 0)
		rt.Equal(t, "the assets", got.Models[i].Assets, model.Assets)
		rt.Equal(t, "the factors", got.Models[i].Factors, model.Factors)
	}
}

func TestMatricesOutsideThePayloadAreRefused(t *testing.T) {
	for _, m := range []*pb.Matrix{
		{Rows: 3, Cols: 3, Stride: 3}, {Rows: 2, Cols: 2, Stride: 1}, {Rows: 2, Cols: 2, Stride: 2, Offset: 5},
		{Rows: -1}, {Rows: 1, Cols: 1, Stride: 1, Offset: -1}, {Rows: 1 << 62, Cols: 4, Stride: 4},
	} {
		in := &Incoming{}
		in.Add(&pb.Payload{Chunk: make([]byte, 8*8)})
		_, err := in.Answers(&pb.Answers{Models: []*pb.Model{{Exposures: m}}})
		rt.Fails(t, err, "does not fit its payload of 8 numbers")
	}
}

func TestErrorsKeepTheirBlame(t *testing.T) {
	sent := errors.Join(risk.OptionErrorf("decay", "too high"), errors.New("bad \xff byte"))
	_, got := new(Incoming).Answers(carried(t, new(Outgoing).Answers(session.Answers{}, sent)))
	rt.Equal(t, "the error", risk.Blame(got, "model").Error(), "model.decay: too high\nmodel: bad \uFFFD byte")
}

func TestDescriptionsRoundTrip(t *testing.T) {
	for _, component := range builtin.Components() {
		want, err := risk.Describe(component)
		rt.Check(t, err)
		want.Loglik, want.Gaps, want.PastExposures, want.OwnMemory = true, true, true, true
		want.Fields, want.Series, want.Fingerprint = []string{"value"}, []string{"index"}, "abc"
		rt.Equal(t, want.Name, DecodeDescription(carried(t, EncodeDescription(want))), want)
	}
}

func TestPlansAndStepsRoundTrip(t *testing.T) {
	choice := session.Choice{Name: "x", Options: risk.Options{"a": false, "b": 0, "c": 0.0, "d": "", "e": []string{"y"}}}
	shape := risk.Shape{Assets: 5, Periods: 6, Candidates: rt.Candidates(1, 2), Selected: true, Budget: new(0)}
	gotChoice, gotShape := DecodePlanRequest(carried(t, EncodePlanRequest(choice, shape)))
	rt.Equal(t, "the choice", gotChoice, choice)
	rt.Equal(t, "the shape", gotShape, shape)

	step := risk.Step{Candidates: shape.Candidates, Scores: [][]float64{{1, 2}, {3, 4}}, State: risk.State("s"), Seed: 9}
	rt.Equal(t, "the step", DecodeStep(carried(t, EncodeStep(step))), step)
	selection := risk.Selection{Proposals: []risk.Set{{}, {Statistical: new(2)}}, Choice: 1, State: risk.State("s")}
	rt.Equal(t, "the selection", DecodeSelection(carried(t, EncodeSelection(selection))), selection)
}
