//go:build !unix

package host

import (
	"os"
	"os/exec"
	"sync/atomic"
)

// group is just the plugin's own process here. It ends by itself when the host does.
type group struct {
	process atomic.Pointer[os.Process]
}

func (g *group) start(command *exec.Cmd, _ string) error {
	err := command.Start()
	g.process.Store(command.Process)
	return err
}

func (g *group) kill() {
	if process := g.process.Load(); process != nil {
		_ = process.Kill() // fails if it has ended
	}
}

func (g *group) close() { g.kill() }
