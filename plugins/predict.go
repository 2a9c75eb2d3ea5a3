package plugins

import (
	"google.golang.org/grpc"

	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// Predict serves one series of forecasts until the host ends it.
func (s *server) Predict(stream grpc.BidiStreamingServer[pb.PredictRequest, pb.PredictResponse]) error {
	reply := func(prediction session.Prediction, failure error) error {
		var out wire.Outgoing
		body := out.Prediction(prediction, failure)
		return out.Send(func(payload *pb.Payload, last bool) error {
			if last {
				return stream.Send(&pb.PredictResponse{Payload: payload, Prediction: body})
			}
			return stream.Send(&pb.PredictResponse{Payload: payload})
		})
	}
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	predictor, openErr := s.library.OpenPredictor(stream.Context(), wire.DecodeChoice(first.GetOpen()))
	if err := reply(session.Prediction{}, openErr); err != nil || openErr != nil {
		return err
	}
	defer predictor.Close()
	for {
		in, request, err := wire.Gather(stream.Recv, func(r *pb.PredictRequest) bool { return r.GetRound() != nil })
		if err != nil {
			return err
		}
		var prediction session.Prediction
		round, err := in.Round(request.GetRound())
		if err == nil {
			prediction, err = predictor.Predict(stream.Context(), round)
		}
		if err := reply(prediction, err); err != nil {
			return err
		}
	}
}
