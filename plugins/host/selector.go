package host

import (
	"context"
	"errors"

	"google.golang.org/grpc"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

type remoteSelector struct {
	*process
	stream grpc.BidiStreamingClient[pb.SelectRequest, pb.SelectResponse]
}

// OpenSelector starts a session in a new process, which cancelling ctx kills.
func (h *Host) OpenSelector(ctx context.Context, choice session.Choice) (session.Selector, error) {
	return open(ctx, h, choice, func(p *process, choice *pb.Choice) (session.Selector, error) {
		stream, err := p.service.Select(p.life)
		if err != nil {
			return nil, p.explain(err)
		}
		s := &remoteSelector{process: p, stream: stream}
		_, err = s.exchange(ctx, &pb.SelectRequest{Body: &pb.SelectRequest_Open{Open: choice}})
		return s, err
	})
}

func (s *remoteSelector) Select(ctx context.Context, step risk.Step) (risk.Selection, error) {
	request := &pb.SelectRequest{Body: &pb.SelectRequest_Step{Step: wire.EncodeStep(step)}}
	for {
		response, err := s.exchange(ctx, request)
		switch {
		case err != nil:
			return risk.Selection{}, err
		case response.GetSelection() != nil:
			return wire.DecodeSelection(response.GetSelection()), nil
		case response.GetInSample() == nil:
			return risk.Selection{}, errors.New("the selector answered a step with nothing")
		}
		logliks, err := step.InSample(ctx, wire.Each(response.GetInSample().GetItems(), wire.DecodeSet))
		if err != nil {
			return risk.Selection{}, err
		}
		request = &pb.SelectRequest{Body: &pb.SelectRequest_Logliks{Logliks: &pb.Numbers{Items: logliks}}}
	}
}

func (s *remoteSelector) exchange(ctx context.Context, request *pb.SelectRequest) (*pb.SelectResponse, error) {
	defer s.watch(ctx, 1)()
	response, err := receive(s.process, s.stream, s.stream.Send(request))
	if err != nil {
		return nil, err
	}
	return response, wire.DecodeError(response.GetProblems())
}
