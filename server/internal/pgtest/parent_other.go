//go:build unix && !linux

package pgtest

import "syscall"

func tiedToParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }
