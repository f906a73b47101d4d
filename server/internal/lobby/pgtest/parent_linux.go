package pgtest

import "syscall"

// TiedToParent keeps a test that panics or times out from leaving a process behind.
func TiedToParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT} }
