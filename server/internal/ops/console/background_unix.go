//go:build unix

package console

import (
	"os/signal"
	"syscall"
)

// keepRunningInBackground makes a background job's read of its terminal fail. By default it suspends the process.
func keepRunningInBackground() { signal.Ignore(syscall.SIGTTIN, syscall.SIGTTOU) }
