//go:build !windows

package hosted

import "syscall"

// withNoWindow has nothing to do, as only Windows opens a console.
func withNoWindow() *syscall.SysProcAttr { return nil }
