package service

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"
)

// listenTCP opens HOST:PORT. For localhost it opens both loopback addresses, unless the machine has no IPv6. With no
// host, or an unspecified one, Go's one listener already serves both families.
func listenTCP(address string) ([]net.Listener, error) {
	first, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	at := first.Addr().(*net.TCPAddr)
	if host, _, _ := net.SplitHostPort(address); host != "localhost" || at.IP.To4() == nil {
		return []net.Listener{first}, nil
	}
	second, err := net.Listen("tcp6", net.JoinHostPort("::1", strconv.Itoa(at.Port)))
	if errors.Is(err, syscall.EADDRINUSE) {
		first.Close()
		return nil, fmt.Errorf("%w: that program would get the players who use IPv6", err)
	} else if err != nil {
		return []net.Listener{first}, nil //nolint:nilerr // the machine has no IPv6
	}
	return []net.Listener{first, second}, nil
}

func closeAll(listeners []net.Listener) {
	for _, listener := range listeners {
		listener.Close()
	}
}
