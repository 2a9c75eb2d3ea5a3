package plugins

import (
	"context"
	"sync"

	"google.golang.org/grpc"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// Select serves one model's session until the host ends it.
func (s *server) Select(stream grpc.BidiStreamingServer[pb.SelectRequest, pb.SelectResponse]) error {
	ctx := stream.Context()
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	selector, openErr := s.library.OpenSelector(ctx, wire.DecodeChoice(first.GetOpen()))
	if err := stream.Send(&pb.SelectResponse{Problems: wire.EncodeError(openErr)}); err != nil || openErr != nil {
		return err
	}

	var inTurn sync.Mutex
	inSample := func(_ context.Context, sets []risk.Set) ([]float64, error) {
		inTurn.Lock()
		defer inTurn.Unlock()
		question := &pb.SelectResponse_InSample{InSample: &pb.Sets{Items: wire.Each(sets, wire.EncodeSet)}}
		if err := stream.Send(&pb.SelectResponse{Body: question}); err != nil {
			return nil, err
		}
		reply, err := stream.Recv()
		return reply.GetLogliks().GetItems(), err
	}
	for {
		request, err := stream.Recv()
		if err != nil {
			return err
		}
		step := wire.DecodeStep(request.GetStep())
		step.InSample = inSample
		selection, err := selector.Select(ctx, step)
		response := &pb.SelectResponse{Problems: wire.EncodeError(err)}
		if err == nil {
			response.Body = &pb.SelectResponse_Selection{Selection: wire.EncodeSelection(selection)}
		}
		if err := stream.Send(response); err != nil {
			return err
		}
	}
}
