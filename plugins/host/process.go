package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"hyfa.dev/hyfa/core/risk"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// grace is how long a plugin may take to exit before it is killed.
const grace = 2 * time.Second

// leastPatience is how long a plugin may be silent before the user is told which one hyfa is waiting for.
// A slow fit looks just like a hang, so only the timeout stops it.
const leastPatience = 15 * time.Second

// process is a running plugin.
type process struct {
	Plugin
	service pb.PluginServiceClient
	dir     string // private to the user; holds its socket

	described    []risk.Description
	unrepeatable sync.Map // the fingerprints that no other process gives again

	ctx  context.Context
	life context.Context // ends with ctx or kill, and takes the process and its streams with it
	kill context.CancelCauseFunc

	child     *child // nil if the host has only attached to it
	client    *plugin.Client
	stop      sync.Once
	output    tail
	echo      *labelled    // of that output, to the user
	explained atomic.Bool  // an error has quoted it
	slowest   atomic.Int64 // its longest answer so far, as a time.Duration
}

// hangError is the cause of a kill that a plugin's silence brought about.
type hangError time.Duration

func (e hangError) Error() string {
	return fmt.Sprintf("gave no answer in %v, and was stopped (if it needs longer, raise its timeout)", time.Duration(e))
}

// watch kills the process if, before the returned function is called, ctx ends or the time for some tasks runs out.
func (p *process) watch(ctx context.Context, tasks int) (answered func()) {
	stop := context.AfterFunc(ctx, func() { p.kill(nil) })
	if p.Timeout <= 0 {
		return func() { stop() }
	}
	// The wait has two parts, so that a host which was suspended still has time to read the answer.
	limit := min(p.Timeout, 1<<62/time.Duration(max(tasks, 1))) * time.Duration(max(tasks, 1))
	var done atomic.Bool
	timer := time.AfterFunc(limit-limit/10, func() {
		if time.Sleep(limit / 10); !done.Load() {
			p.kill(hangError(limit))
		}
	})
	began := time.Now()
	patience := max(leastPatience, 2*time.Duration(p.slowest.Load()))
	notice := time.AfterFunc(patience, func() {
		fmt.Fprintf(p.echo, "no answer for %v; hyfa waits up to %v\n", patience.Round(time.Second), limit)
	})
	return func() {
		p.slowest.Store(max(p.slowest.Load(), int64(time.Since(began))))
		done.Store(true)
		notice.Stop()
		timer.Stop()
		stop()
	}
}

// Close stops the process and all that it started, and waits for it to end.
func (p *process) Close() error {
	p.stop.Do(func() {
		defer p.kill(nil)
		if p.child != nil {
			deadline := time.AfterFunc(grace, func() { p.kill(nil) })
			p.client.Kill()
			deadline.Stop()
			p.child.close()
		}
	})
	return os.RemoveAll(p.dir)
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
	what := "failed: " + status.Convert(err).Message()
	hang, hung := errors.AsType[hangError](context.Cause(p.life))
	switch code := status.Code(err); {
	case hung:
		what = hang.Error()
	case p.child != nil && (errors.Is(err, io.EOF) || code == codes.Unavailable || code == codes.Canceled):
		what = "crashed" + p.child.ending()
	case errors.Is(err, io.EOF) || code == codes.Unavailable:
		what = "has stopped serving at " + p.Attach
	}
	p.explained.Store(true)
	return fmt.Errorf("plugin %q %s%s", p.Name, what, p.output.quote())
}

// Testify makes the process a session.Witness.
func (p *process) Testify(err error) error {
	if p.explained.Load() || p.Origin == BuiltIn {
		return err
	}
	_ = p.Close() // so that all its output has been read
	return fmt.Errorf("plugin %q: %w%s", p.Name, err, p.output.quote())
}
