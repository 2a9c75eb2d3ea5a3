package plugins

import (
	"google.golang.org/grpc"

	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/internal/heap"
	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

type estimateStream = grpc.BidiStreamingServer[pb.EstimateRequest, pb.EstimateResponse]

// Estimate serves one model's session until the host ends it.
func (s *server) Estimate(stream estimateStream) error {
	ctx := stream.Context()
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	estimator, openErr := s.library.OpenEstimator(ctx, wire.DecodeChoice(first.GetOpen()))
	if openErr == nil {
		defer estimator.Close()
	}
	if err := answer(stream, session.Answers{}, openErr); err != nil || openErr != nil {
		return err
	}
	for in := new(wire.Incoming); ; {
		request, err := stream.Recv()
		if err != nil {
			return err
		}
		if err := take(in, request.GetPayload()); err != nil {
			return err
		}
		if request.GetBatch() == nil {
			continue
		}
		var answers session.Answers
		batch, err := in.Batch(request.GetBatch())
		if err == nil {
			answers, err = estimator.Fit(ctx, batch)
		}
		if err := answer(stream, answers, err); err != nil {
			return err
		}
		in = new(wire.Incoming)
	}
}

// take adds a chunk to a payload, or else reads the file of a session's first rows.
func take(in *wire.Incoming, payload *pb.Payload) error {
	if payload.GetFile() == "" {
		in.Add(payload)
		return nil
	}
	heap.Expect(payload.GetSize())
	return in.ReadFile(payload)
}

func answer(stream estimateStream, answers session.Answers, failure error) error {
	var out wire.Outgoing
	body := out.Answers(answers, failure)
	return out.Send(func(payload *pb.Payload, last bool) error {
		response := &pb.EstimateResponse{Payload: payload}
		if last {
			response.Answers = body
		}
		return stream.Send(response)
	})
}
