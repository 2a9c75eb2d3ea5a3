// Package wire translates between the contract's values and the protocol's messages, for both ends.
package wire

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"hyfa.dev/hyfa/core/risk"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// ProtocolVersion changes only if old plugins can no longer be served.
const ProtocolVersion = 1

// Handshake is what a host and a plugin must agree on before they speak.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  ProtocolVersion,
	MagicCookieKey:   "HYFA_PLUGIN",
	MagicCookieValue: "factor-models",
}

// Plugins returns the plugin set for go-plugin. The host passes a nil server.
func Plugins(server pb.PluginServiceServer) plugin.PluginSet {
	return plugin.PluginSet{"hyfa": service{server: server}}
}

type service struct {
	plugin.NetRPCUnsupportedPlugin
	server pb.PluginServiceServer
}

func (s service) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	pb.RegisterPluginServiceServer(server, s.server)
	return nil
}

func (service) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return pb.NewPluginServiceClient(conn), nil
}

// EncodeError lists the problems in err, which may be nil.
func EncodeError(err error) []*pb.Problem {
	switch e := err.(type) { //nolint:errorlint // looking through wrappers would drop their text
	case nil:
		return nil
	case *risk.SettingError:
		return []*pb.Problem{{Message: validText(e.Err.Error()), Path: e.Path}}
	case interface{ Unwrap() []error }:
		var problems []*pb.Problem
		for _, each := range e.Unwrap() {
			problems = append(problems, EncodeError(each)...)
		}
		return problems
	default:
		return []*pb.Problem{{Message: validText(err.Error())}}
	}
}

// DecodeError is the inverse of EncodeError.
func DecodeError(problems []*pb.Problem) error {
	return errors.Join(Each(problems, func(p *pb.Problem) error {
		if len(p.GetPath()) == 0 {
			return errors.New(p.GetMessage())
		}
		return &risk.SettingError{Path: p.GetPath(), Err: errors.New(p.GetMessage())}
	})...)
}

// validText keeps a stray byte in a message from making the whole answer unsendable.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// Each converts every item of a list. An empty list becomes nil.
func Each[From, To any](items []From, convert func(From) To) []To {
	if len(items) == 0 {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

type integer interface{ ~int | ~int64 | ~uint64 }

func integers[To, From integer](items []From) []To {
	return Each(items, func(v From) To { return To(v) })
}

// Optional converts an integer that may be absent.
func Optional[To, From integer](v *From) *To {
	if v == nil {
		return nil
	}
	return new(To(*v))
}

func encodeIndexes(indexes []int) *pb.Indexes {
	if indexes == nil {
		return nil
	}
	return &pb.Indexes{Items: integers[int64](indexes)}
}

func decodeIndexes(indexes *pb.Indexes) []int {
	if indexes == nil {
		return nil
	}
	return append([]int{}, integers[int](indexes.GetItems())...)
}
