package pgtest

import "syscall"

// tiedToParent keeps a test that panics or times out from leaving a server behind.
func tiedToParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT} }
