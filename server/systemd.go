package server

import (
	"fmt"
	"net"
	"time"
)

// The states that the server reports to systemd, as sd_notify(3) names them.
const (
	systemdReady    = "READY=1"
	systemdAlive    = "WATCHDOG=1"
	systemdStopping = "STOPPING=1"
	// systemdReloading lasts until the next systemdReady.
	systemdReloading = "RELOADING=1"
)

const systemdSocketVariable = "NOTIFY_SOCKET"

// systemdStatus returns the state that has "systemctl status" show one line of text. systemd drops a message of over
// 4,096 bytes, so the text is cut short.
func systemdStatus(line string) string { return fmt.Sprintf("STATUS=%.900s", line) }

// notifySystemd sends a state to the socket from $NOTIFY_SOCKET, if there is one. Unlike go-systemd it has
// a deadline, so a service manager that stops reading cannot keep the server from stopping.
func notifySystemd(socket, state string) error {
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
