//go:build unix

package host

import (
	"os/exec"
	"sync/atomic"
	"syscall"
)

// group is a plugin and all that it starts, such as the program behind a wrapper script. As a process group of its own,
// it does not get the terminal's Ctrl-C before the host knows of it.
type group struct {
	guard  *exec.Cmd
	leader atomic.Int64
}

// start starts the command under a guard: a shell that waits for the host's end of a pipe to close, and then clears
// away the plugin's folder and kills the group. That works even if the host is killed while the plugin is stuck.
func (g *group) start(command *exec.Cmd, dir string) error {
	guard := exec.Command("/bin/sh", "-c", `read -r _; rm -rf "$0"; kill -s KILL 0`, dir)
	guard.SysProcAttr, command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}, &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil {
		return err
	}
	if guard.Start() == nil { // some containers have no shell; there the plugin must end by itself
		g.guard, command.SysProcAttr.Pgid = guard, guard.Process.Pid
		g.leader.Store(int64(guard.Process.Pid))
	}
	err := command.Start()
	if err == nil {
		g.leader.CompareAndSwap(0, int64(command.Process.Pid))
	}
	return err
}

func (g *group) kill() {
	if leader := int(g.leader.Load()); leader != 0 {
		_ = syscall.Kill(-leader, syscall.SIGKILL) // fails if nothing is left
	}
}

// close kills the group, and frees its number for other processes.
func (g *group) close() {
	g.kill()
	g.leader.Store(0)
	if g.guard != nil {
		_ = g.guard.Wait()
	}
}
