//go:build unix && !linux

package pgtest

import "syscall"

// TiedToParent does nothing on this system.
func TiedToParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }
