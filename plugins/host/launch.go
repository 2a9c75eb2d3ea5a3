package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// launch starts a plugin, or attaches to one, and connects to it.
func launch(ctx context.Context, spec Plugin) (*process, error) {
	dir, err := wire.PrivateDir()
	if err != nil {
		return nil, err
	}
	p := &process{Plugin: spec, dir: dir, ctx: ctx}
	p.echo = &labelled{label: "[" + p.Name + "] ", to: cmp.Or(p.Output, io.Discard)}
	// The error of a failed start quotes the output, so that is shown only once the start has succeeded or proved slow.
	defer time.AfterFunc(grace, p.echo.show).Stop()
	p.life, p.kill = context.WithCancelCause(ctx)
	connect := p.spawn
	if spec.Attach != "" {
		p.Timeout, connect = 0, p.attach
	}
	defer p.watch(ctx, 1)()
	if err := connect(); err != nil {
		p.kill(nil)
		_ = p.Close()
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("plugin %q did not start: %w%s",
			p.Name, p.explainLaunch(err), p.output.quote()))
	}
	p.echo.show()
	return p, nil
}

func (p *process) spawn() error {
	if len(p.Command) == 0 {
		return errors.New("it has no command")
	}
	if err := p.checkPin(); err != nil {
		return err
	}
	prints := io.MultiWriter(&p.output, p.echo)
	command := exec.Command(p.Command[0], p.Command[1:]...)
	command.Dir = p.Dir
	p.child = &child{life: p.life, command: command, dir: p.dir, output: prints}
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: wire.Handshake, Plugins: wire.Plugins(nil),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		RunnerFunc: func(_ hclog.Logger, theirs *exec.Cmd, _ string) (runner.Runner, error) {
			command.Env = slices.Concat(command.Environ(), p.Env, theirs.Env)
			return p.child, nil
		},
		SkipHostEnv: true, StartTimeout: math.MaxInt64, UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: p.dir},
		AutoMTLS: runtime.GOOS == "windows", // where it listens on TCP, which any user can reach
		Logger:   hclog.NewNullLogger(), SyncStdout: prints, SyncStderr: prints,
		GRPCDialOptions: wire.DialOptions(),
	})
	address, err := p.client.Start()
	if err != nil {
		return err
	}
	if runtime.GOOS != "windows" && address.Network() != "unix" {
		return fmt.Errorf("it listens on %s, which other users can reach; serve on a socket in $%s",
			address, plugin.EnvUnixSocketDir)
	}
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	return p.attend(protocol.(*plugin.GRPCClient).Conn)
}

func (p *process) attach() error {
	socket, err := filepath.Abs(p.Attach)
	if err != nil {
		return err
	}
	conn, err := grpc.NewClient("unix:"+socket,
		append(wire.DialOptions(), grpc.WithTransportCredentials(insecure.NewCredentials()))...)
	if err != nil {
		return err
	}
	context.AfterFunc(p.life, func() { _ = conn.Close() })
	return p.attend(conn)
}

func (p *process) attend(conn *grpc.ClientConn) error {
	p.service = pb.NewPluginServiceClient(conn)
	lifeline, err := p.service.Attend(p.life, &pb.AttendRequest{})
	if err == nil {
		_, err = lifeline.Recv()
	}
	return err
}

var otherVersion = regexp.MustCompile(`incompatible API version with plugin. Plugin version: (\d+)`)

// explainLaunch puts go-plugin's errors in the user's terms.
func (p *process) explainLaunch(err error) error {
	reason, _, _ := strings.Cut(err.Error(), "\n")
	if hang, hung := errors.AsType[hangError](context.Cause(p.life)); hung {
		return fmt.Errorf("it %w", hang)
	}
	if p.Attach != "" && status.Code(err) == codes.Unavailable {
		return fmt.Errorf("nothing serves at %s; start it with --debug, and attach to the socket that it prints", p.Attach)
	}
	if match := otherVersion.FindStringSubmatch(reason); match != nil {
		return fmt.Errorf("it speaks version %s of the plugin protocol, and this hyfa speaks version %d; "+
			"build it with this hyfa's SDK", match[1], wire.Handshake.ProtocolVersion)
	}
	if strings.HasPrefix(reason, "Unrecognized remote plugin message") || strings.HasPrefix(reason, "plugin exited") {
		return fmt.Errorf("it ended before its handshake%s, so it failed or is no hyfa plugin", p.child.ending())
	}
	return err
}
