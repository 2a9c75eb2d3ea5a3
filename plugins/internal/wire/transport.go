package wire

import (
	"math"

	"google.golang.org/grpc"
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"
)

// With gRPC's default sizes, a model waits on flow control and takes many writes.
const (
	window = 4 << 20
	buffer = 128 << 10
)

// gRPC's own pool has no size between 32 KiB and 1 MiB, and zeroes a whole buffer for each message,
// which takes longer than sending a model does.
func init() {
	if pool, err := mem.NewBinaryTieredBufferPool(8, 12, 14, 15, 16, 17, 18, 19, 20, 21); err == nil {
		experimental.SetDefaultBufferPool(pool)
	}
}

// DialOptions returns the host's settings for gRPC.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		grpc.WithReadBufferSize(buffer), grpc.WithWriteBufferSize(buffer),
	}
}

// NewServer returns a plugin's gRPC server.
func NewServer(options []grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window),
		grpc.ReadBufferSize(buffer), grpc.WriteBufferSize(buffer))...)
}
