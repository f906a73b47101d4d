package hosted

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// withNoWindow keeps the server from opening a console.
func withNoWindow() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
