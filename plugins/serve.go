// Package plugins serves estimators, selectors and predictors to hyfa, from a program of their own:
//
//	func main() { plugins.Serve(&MyEstimator{Shrinkage: 0.5}) }
//
// A study then names the program in a plugin block. hyfa's own components are served the same way.
package plugins

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/internal/heap"
	"hyfa.dev/hyfa/plugins/internal/fingerprint"
	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// ProtocolVersion is that of the protocol which [Serve] speaks.
const ProtocolVersion = wire.ProtocolVersion

// hostPatience bounds the life of a plugin whose host died between starting it and attending to it.
const hostPatience = 30 * time.Second

// Serve serves the components, with their present options as the defaults, until the host is done or gone.
// It then exits the program. What the program prints or logs reaches the user, after the plugin's name.
//
// Started by hand with the one argument --debug, the program instead waits for hosts to attach.
func Serve(components ...risk.Component) {
	heap.Ease()
	library, err := session.NewLibrary(components...)
	s := &server{library: library, components: components, attended: func() {}, abandoned: func() {}}
	switch {
	case err != nil:
	case slices.Equal(os.Args[1:], []string{"--debug"}):
		err = s.serveDebugger()
	case os.Getenv(wire.Handshake.MagicCookieKey) == "":
		err = errors.New("this program is a hyfa plugin: name it in a study's plugin block, " +
			"try it with hyfa plugin check, or start it with --debug")
	default:
		s.serveHost()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func (s *server) serveHost() {
	exit, stderr := func() { os.Exit(0) }, os.Stderr
	unattended := time.AfterFunc(hostPatience, exit)
	s.abandoned = exit
	s.attended = func() {
		unattended.Stop()
		os.Stdout, os.Stderr = stderr, stderr // go-plugin would relay them over gRPC, and lose the last words of a crash
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake,
		Plugins:         wire.Plugins(s),
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error}),
		GRPCServer:      wire.NewServer,
	})
}

type server struct {
	pb.UnimplementedPluginServiceServer
	library             *session.Library
	components          []risk.Component
	attended, abandoned func() // called when a host comes, and when it goes
}

func (s *server) Attend(_ *pb.AttendRequest, stream grpc.ServerStreamingServer[pb.AttendResponse]) error {
	s.attended()
	if err := stream.Send(&pb.AttendResponse{}); err == nil {
		<-stream.Context().Done()
	}
	s.abandoned()
	return nil
}

func (s *server) Describe(_ context.Context, request *pb.DescribeRequest) (*pb.DescribeResponse, error) {
	described := wire.Each(s.library.Components(), wire.EncodeDescription)
	if request.GetFingerprint() {
		program := fingerprint.New("")
		program.Executable()
		code, err := program.Sum()
		for i := 0; i < len(described) && err == nil; i++ {
			component := fingerprint.New("")
			component.Text(code)
			component.Value(s.components[i]) // which main may have made from a file or the environment
			described[i].Fingerprint, err = component.Sum()
		}
		if err != nil {
			return nil, err
		}
	}
	return &pb.DescribeResponse{Components: described}, nil
}

func (s *server) Plan(ctx context.Context, request *pb.PlanRequest) (*pb.PlanResponse, error) {
	choice, shape := wire.DecodePlanRequest(request)
	plan, err := s.library.Plan(ctx, choice, shape)
	return &pb.PlanResponse{
		Problems: wire.EncodeError(err), Budget: wire.Optional[int64](plan.Budget), Sets: int64(plan.Sets),
		Lags: wire.Optional[int64](plan.Lags),
	}, nil
}
