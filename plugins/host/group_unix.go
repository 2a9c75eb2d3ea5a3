//go:build unix

package host

import (
	"os/exec"
	"syscall"
)

// killAsGroup makes cancelling a command kill its children too, such as the program behind a wrapper script.
// It also keeps Ctrl-C from reaching the plugin before the host knows of it.
func killAsGroup(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error {
		killStragglers(command)
		return nil
	}
}

// killStragglers kills whatever is left of a command's process group.
func killStragglers(command *exec.Cmd) {
	if command.Process != nil {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // fails if nothing is left
	}
}
