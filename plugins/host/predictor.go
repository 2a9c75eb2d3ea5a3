package host

import (
	"context"

	"google.golang.org/grpc"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

type remotePredictor struct {
	*process
	stream grpc.BidiStreamingClient[pb.PredictRequest, pb.PredictResponse]
}

// OpenPredictor starts a session in a new process, which cancelling ctx kills.
func (h *Host) OpenPredictor(ctx context.Context, choice session.Choice) (session.Predictor, error) {
	choice.Kind = risk.KindPredictor
	return open(ctx, h, choice, func(p *process, choice *pb.Choice) (session.Predictor, error) {
		stream, err := p.service.Predict(p.life)
		if err != nil {
			return nil, p.explain(err)
		}
		r := &remotePredictor{process: p, stream: stream}
		_, err = r.receive(stream.Send(&pb.PredictRequest{Body: &pb.PredictRequest_Open{Open: choice}}))
		return r, err
	})
}

func (r *remotePredictor) Predict(ctx context.Context, round session.Round) (session.Prediction, error) {
	defer r.watch(ctx, 1)()
	var out wire.Outgoing
	body := &pb.PredictRequest_Round{Round: out.Round(round)}
	return r.receive(out.Send(func(payload *pb.Payload, last bool) error {
		if last {
			return r.stream.Send(&pb.PredictRequest{Payload: payload, Body: body})
		}
		return r.stream.Send(&pb.PredictRequest{Payload: payload})
	}))
}

// receive awaits the answer to a request whose sending ended in sendErr.
func (r *remotePredictor) receive(sendErr error) (session.Prediction, error) {
	in, response, err := wire.Gather(
		func() (*pb.PredictResponse, error) { return receive(r.process, r.stream, sendErr) },
		func(m *pb.PredictResponse) bool { return m.GetPrediction() != nil })
	if err != nil {
		return session.Prediction{}, err
	}
	return in.Prediction(response.GetPrediction())
}
