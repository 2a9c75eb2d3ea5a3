package host

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"

	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// worthAFile is the size of payload, in bytes, from which a file is quicker than the socket.
const worthAFile = 64 << 10

type remoteEstimator struct {
	*process
	stream grpc.BidiStreamingClient[pb.EstimateRequest, pb.EstimateResponse]
	fed    bool // whether the first rows have gone
}

// OpenEstimator starts a session in a new process, which cancelling ctx kills.
func (h *Host) OpenEstimator(ctx context.Context, choice session.Choice) (session.Estimator, error) {
	return open(ctx, h, choice, func(p *process, choice *pb.Choice) (session.Estimator, error) {
		stream, err := p.service.Estimate(p.life)
		if err != nil {
			return nil, p.explain(err)
		}
		e := &remoteEstimator{process: p, stream: stream}
		_, err = e.receive(stream.Send(&pb.EstimateRequest{Body: &pb.EstimateRequest_Open{Open: choice}}))
		return e, err
	})
}

func (e *remoteEstimator) Fit(ctx context.Context, batch session.Batch) (session.Answers, error) {
	defer e.watch(ctx, len(batch.Requests))()
	var out wire.Outgoing
	body := &pb.EstimateRequest_Batch{Batch: out.Batch(batch)}
	first := !e.fed
	e.fed = true

	// The first bulk of rows can cost more on the socket than a fit does. If no file can be had, the socket serves.
	if first && out.Size() > worthAFile {
		if path, release, err := share(e.dir, out.Pieces()); err == nil {
			defer release()
			payload := &pb.Payload{File: path, Size: int64(out.Size())}
			return e.receive(e.stream.Send(&pb.EstimateRequest{Payload: payload, Body: body}))
		}
	}
	return e.receive(out.Send(func(payload *pb.Payload, last bool) error {
		request := &pb.EstimateRequest{Payload: payload}
		if last {
			request.Body = body
		}
		return e.stream.Send(request)
	}))
}

// receive awaits the answer to a request whose sending ended in sendErr.
func (e *remoteEstimator) receive(sendErr error) (session.Answers, error) {
	in, response, err := wire.Gather(
		func() (*pb.EstimateResponse, error) { return receive(e.process, e.stream, sendErr) },
		func(m *pb.EstimateResponse) bool { return m.GetAnswers() != nil })
	if err != nil {
		return session.Answers{}, err
	}
	return in.Answers(response.GetAnswers())
}

// receive returns the stream's next message. A send that ends in io.EOF leaves the reason for Recv to tell.
func receive[Request, Response any](
	p *process, stream grpc.BidiStreamingClient[Request, Response], sendErr error,
) (*Response, error) {
	if sendErr != nil && !errors.Is(sendErr, io.EOF) {
		return nil, p.explain(sendErr)
	}
	response, err := stream.Recv()
	return response, p.explain(err)
}
