package host

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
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

	stdout, stderr io.ReadCloser
}

func (c *child) Start(context.Context) error {
	stdout, err := c.command.StdoutPipe()
	if err != nil {
		return err
	}
	if c.stderr, err = c.command.StderrPipe(); err != nil {
		return err
	}
	if err := c.start(c.command, c.dir); err != nil {
		return err
	}
	context.AfterFunc(c.life, c.kill)
	var handshake *io.PipeWriter
	c.stdout, handshake = io.Pipe()
	go func() {
		defer handshake.Close()
		c.sift(bufio.NewReader(stdout), handshake)
	}()
	return nil
}

// sift passes on the handshake, and takes all else for stray prints.
func (c *child) sift(stdout *bufio.Reader, handshake io.Writer) {
	for {
		line, err := stdout.ReadString('\n')
		found := handshakeLine.FindString(line)
		if stray := strings.TrimSpace(strings.Replace(line, found, "", 1)); stray != "" {
			fmt.Fprintln(c.output, stray)
		}
		if found != "" {
			fmt.Fprintln(handshake, found)
		}
		if found != "" || err != nil {
			_, _ = stdout.WriteTo(c.output)
			return
		}
	}
}

func (c *child) Wait(context.Context) error { return c.command.Wait() }

func (c *child) Kill(context.Context) error {
	c.kill()
	return nil
}

func (c *child) ID() string {
	if c.command.Process == nil {
		return ""
	}
	return fmt.Sprint(c.command.Process.Pid)
}

func (c *child) Stdout() io.ReadCloser           { return c.stdout }
func (c *child) Stderr() io.ReadCloser           { return c.stderr }
func (c *child) Name() string                    { return c.command.Path }
func (c *child) Diagnose(context.Context) string { return "" }

func (c *child) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}
func (c *child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
