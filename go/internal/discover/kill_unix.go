//go:build unix

package discover

import (
	"os/exec"
	"syscall"
)

// killWithChildren makes cancelling end the scripts that the command started, too.
// In a session of its own, none of them can prompt on the user's terminal.
func killWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
