// Package systemd tells a service manager that the server is ready, alive or stopping, as
// sd_notify(3) describes. Without one it does nothing.
package systemd

import (
	"net"
	"time"
)

// The states that a server reports.
const (
	Ready    = "READY=1"
	Alive    = "WATCHDOG=1"
	Stopping = "STOPPING=1"
)

// Notify sends a state to the socket that $NOTIFY_SOCKET named, if it named one.
func Notify(socket, state string) error {
	if socket == "" {
		return nil
	}
	conn, err := net.Dial("unixgram", socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(time.Second)); err != nil {
		return err
	}
	_, err = conn.Write([]byte(state))
	return err
}
