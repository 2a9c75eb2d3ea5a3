package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"hyfa.dev/hyfa/plugins/internal/wire"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// grace is how long a plugin may take to exit before it is killed.
const grace = 2 * time.Second

// process is a running plugin.
type process struct {
	Plugin
	service pb.PluginServiceClient
	dir     string // private to the user; holds its socket

	ctx     context.Context
	command *exec.Cmd
	client  *plugin.Client
	kill    context.CancelFunc
	stop    sync.Once
	output  tail
}

// launch starts a plugin, and connects to it.
func launch(ctx context.Context, spec Plugin) (*process, error) {
	if len(spec.Command) == 0 {
		return nil, fmt.Errorf("plugin %q has no command", spec.Name)
	}
	dir, err := privateDir()
	if err != nil {
		return nil, err
	}
	p := &process{Plugin: spec, dir: dir, ctx: ctx}
	life, kill := context.WithCancel(ctx)
	p.kill = kill
	p.command = exec.CommandContext(life, spec.Command[0], spec.Command[1:]...)
	p.command.Dir = spec.Dir
	p.command.Env = slices.Concat(p.command.Environ(), spec.Env, []string{plugin.EnvUnixSocketDir + "=" + dir})
	killAsGroup(p.command)

	prints := io.Writer(&p.output)
	if spec.Output != nil {
		prints = io.MultiWriter(&p.output, spec.Output)
	}
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: wire.Handshake, Plugins: wire.Plugins(nil),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Cmd:              p.command, SkipHostEnv: true,
		AutoMTLS: runtime.GOOS == "windows", // where it listens on TCP, which any user can reach
		Logger:   hclog.NewNullLogger(), Stderr: &p.output, SyncStdout: prints, SyncStderr: prints,
		GRPCDialOptions: wire.DialOptions(),
	})
	if err := p.connect(life); err != nil {
		p.kill()
		_ = p.Close()
		return nil, p.explainLaunch(err)
	}
	return p, nil
}

func (p *process) connect(life context.Context) error {
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	p.service = pb.NewPluginServiceClient(protocol.(*plugin.GRPCClient).Conn)
	lifeline, err := p.service.Attend(life, &pb.AttendRequest{})
	if err == nil {
		_, err = lifeline.Recv()
	}
	return err
}

// privateDir returns a new folder that only the user can enter, with a path short enough for a socket.
func privateDir() (string, error) {
	const longestParent = 60 // of the hundred or so bytes that a socket's path may have
	parent, err := filepath.Abs(os.TempDir())
	if err != nil || len(parent) > longestParent && runtime.GOOS != "windows" {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "hyfa")
}

// Close stops the process and all that it started, and waits for it to end.
func (p *process) Close() error {
	p.stop.Do(func() {
		deadline := time.AfterFunc(grace, p.kill)
		p.client.Kill()
		deadline.Stop()
		p.kill()
		killStragglers(p.command)
	})
	return os.RemoveAll(p.dir)
}

func (p *process) explainLaunch(err error) error {
	if p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	if p.command.Process == nil {
		return fmt.Errorf("plugin %q did not start: %w", p.Name, err)
	}
	reason, _, _ := strings.Cut(err.Error(), "\n") // go-plugin goes on to guess at causes
	if printed, ok := strings.CutPrefix(reason, "Unrecognized remote plugin message: "); ok && printed != "" {
		reason = fmt.Sprintf("it printed %q in place of its handshake; is it a hyfa plugin, "+
			"and does it keep quiet on stdout until it serves?", printed)
	} else if ok {
		reason = fmt.Sprintf("it ended before its handshake (%v)", p.command.ProcessState)
	}
	return fmt.Errorf("plugin %q did not start: %s%s", p.Name, reason, p.output.quote())
}

// explain turns an error of the transport into what happened to the plugin, which is of no use afterwards.
func (p *process) explain(err error) error {
	if err == nil {
		return nil
	}
	_ = p.Close()
	if p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	if code := status.Code(err); errors.Is(err, io.EOF) || code == codes.Unavailable || code == codes.Canceled {
		return fmt.Errorf("plugin %q crashed (%v)%s", p.Name, p.command.ProcessState, p.output.quote())
	}
	return fmt.Errorf("plugin %q failed: %s%s", p.Name, status.Convert(err).Message(), p.output.quote())
}
