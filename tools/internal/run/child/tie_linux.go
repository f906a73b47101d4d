package child

import (
	"os/exec"
	"syscall"
)

// startTied starts a process that ends with this one, even if this one is killed. The signal comes
// when the starting thread ends, and Go ends only threads that a goroutine has locked.
func startTied(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	return cmd.Start()
}
