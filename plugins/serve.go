// Package plugins serves estimators and selectors to hyfa, from a program of their own:
//
//	func main() { plugins.Serve(&MyEstimator{Shrinkage: 0.5}) }
//
// A study then names the program in a plugin block. hyfa's own estimators and selectors are served the same way.
package plugins

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/internal/heap"
	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// hostPatience bounds the life of a plugin whose host died between starting it and attending to it.
const hostPatience = 30 * time.Second

// Serve serves the components, with their present options as the defaults, until the host is done or gone.
// It then exits the program.
func Serve(components ...risk.Component) {
	library, err := session.NewLibrary(components...)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	heap.Ease()
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake,
		Plugins:         wire.Plugins(&server{library: library, unattended: time.AfterFunc(hostPatience, exit)}),
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error}),
		GRPCServer:      wire.NewServer,
	})
	exit()
}

// exit clears away the socket, which a host that was killed cannot.
func exit() {
	if dir := os.Getenv(plugin.EnvUnixSocketDir); dir != "" {
		sockets, _ := filepath.Glob(filepath.Join(dir, "plugin[0-9]*"))
		for _, path := range append(sockets, dir) {
			_ = os.Remove(path)
		}
	}
	os.Exit(0)
}

type server struct {
	pb.UnimplementedPluginServiceServer
	library    *session.Library
	unattended *time.Timer
}

func (s *server) Attend(_ *pb.AttendRequest, stream grpc.ServerStreamingServer[pb.AttendResponse]) error {
	s.unattended.Stop()
	if err := stream.Send(&pb.AttendResponse{}); err == nil {
		<-stream.Context().Done()
	}
	exit()
	return nil
}

func (s *server) Describe(_ context.Context, request *pb.DescribeRequest) (*pb.DescribeResponse, error) {
	var digest string
	if request.GetFingerprint() {
		var err error
		if digest, err = fingerprint(); err != nil {
			return nil, err
		}
	}
	return &pb.DescribeResponse{Components: wire.Each(s.library.Components(), func(d risk.Description) *pb.Component {
		d.Fingerprint = digest
		return wire.EncodeDescription(d)
	})}, nil
}

func (s *server) Plan(ctx context.Context, request *pb.PlanRequest) (*pb.PlanResponse, error) {
	choice, shape := wire.DecodePlanRequest(request)
	plan, err := s.library.Plan(ctx, choice, shape)
	return &pb.PlanResponse{Problems: wire.EncodeError(err), Budget: wire.Optional[int64](plan.Budget)}, nil
}

// fingerprint returns the SHA-256 of this program.
func fingerprint() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer program.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, program)
	return hex.EncodeToString(hash.Sum(nil)), err
}
