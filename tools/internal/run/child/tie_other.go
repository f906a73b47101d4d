//go:build unix && !linux

package child

import (
	"os/exec"
	"syscall"
)

// startTied starts a process. This system cannot end it if this one is killed outright.
func startTied(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd.Start()
}
