package plugins

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// serveDebugger serves any number of hosts that attach, until Ctrl-C.
func (s *server) serveDebugger() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := wire.PrivateDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	listener, err := net.Listen("unix", filepath.Join(dir, "plugin.sock"))
	if err != nil {
		return err
	}
	grpcServer := wire.NewServer(nil)
	pb.RegisterPluginServiceServer(grpcServer, s)
	context.AfterFunc(ctx, grpcServer.Stop)
	fmt.Printf("Serving. Attach with: hyfa run STUDY.hcl --attach PLUGIN=%s\n", listener.Addr())
	return grpcServer.Serve(listener)
}
