package host

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// handshakeLine is the end of the line by which a plugin tells go-plugin where it listens.
var handshakeLine = regexp.MustCompile(`\d\|\d+\|(unix|tcp)\|.+`)

// child runs a plugin for go-plugin, whose own runner takes the first line of output for the handshake, whatever it is.
type child struct {
	group
	life    context.Context // its end kills the group
	command *exec.Cmd
	dir     string
	output  io.Writer // for all but the handshake

	handshake io.ReadCloser
	exited    chan struct{}  // closed once the command has ended
	readers   sync.WaitGroup // of its output
	hangUp    func()         // stops reading that output, after the grace
	stopped   atomic.Bool    // the host has killed it, so its exit status says nothing
}

func (c *child) Start(context.Context) error {
	// With exec's own pipes, Wait would drop the last words of a crash, or last as long as anything holds them open.
	stdout, theirStdout, outErr := os.Pipe()
	stderr, theirStderr, err := os.Pipe()
	closePipes := func() { _, _ = stdout.Close(), stderr.Close() }
	if err = cmp.Or(outErr, err); err == nil {
		c.command.Stdout, c.command.Stderr = theirStdout, theirStderr
		err = c.start(c.command, c.dir)
	}
	if _, _ = theirStdout.Close(), theirStderr.Close(); err != nil {
		closePipes()
		return err
	}
	var handshake *io.PipeWriter
	c.handshake, handshake = io.Pipe()
	c.exited = make(chan struct{})
	c.hangUp = sync.OnceFunc(func() { time.AfterFunc(grace, closePipes) })
	context.AfterFunc(c.life, c.stop)
	go func() {
		err := c.command.Wait()
		if close(c.exited); err != nil {
			c.stop() // what a failed wrapper has started would keep the host waiting
		}
	}()
	c.readers.Go(func() { c.sift(stderr, nil) })
	c.readers.Go(func() {
		defer handshake.Close()
		c.sift(stdout, handshake)
	})
	return nil
}

// sift passes on the handshake, if one is awaited, and takes all else for prints.
func (c *child) sift(pipe io.ReadCloser, handshake io.Writer) {
	defer pipe.Close()
	for lines := bufio.NewReaderSize(pipe, tailBytes); ; {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		if handshake != nil {
			if found := handshakeLine.Find(line); found != nil {
				fmt.Fprintf(handshake, "%s\n", found)
				if handshake, line = nil, line[:len(line)-len(found)]; len(line) == 0 {
					continue
				}
			}
		}
		fmt.Fprintf(c.output, "%s\n", line)
	}
}

// stop kills the group. A process that has left the group may hold its output open for ever, so that gets a deadline.
func (c *child) stop() {
	select {
	case <-c.exited:
	default:
		c.stopped.Store(true)
	}
	c.kill()
	c.hangUp()
}

// ending returns how the command ended by itself, as a clause. It must have been waited for.
func (c *child) ending() string {
	if c.stopped.Load() {
		return ""
	}
	return fmt.Sprintf(" (%v)", c.command.ProcessState)
}

func (c *child) Wait(context.Context) error {
	<-c.exited
	c.readers.Wait()
	return nil
}

// Kill is go-plugin's answer to any failure. A plugin that is failing may first say why, and give its exit status.
func (c *child) Kill(context.Context) error {
	select {
	case <-c.exited:
	case <-time.After(grace / 2):
	}
	c.stop()
	return nil
}

func (c *child) ID() string {
	if c.command.Process == nil {
		return ""
	}
	return fmt.Sprint(c.command.Process.Pid)
}

func (c *child) Stdout() io.ReadCloser           { return c.handshake }
func (c *child) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (c *child) Name() string                    { return c.command.Path }
func (c *child) Diagnose(context.Context) string { return "" }

func (c *child) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}
func (c *child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
