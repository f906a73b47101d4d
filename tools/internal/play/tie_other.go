//go:build !linux && !windows

package play

import "os/exec"

// startTied starts a process. This system cannot end it if this one is killed outright.
func startTied(cmd *exec.Cmd) error { return cmd.Start() }
