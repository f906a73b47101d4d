package web

import (
	"net"
	"net/netip"
	"sync"

	"github.com/salient-net/salient/core/transport"
)

// LimitConnections returns a listener that closes a connection at once if it would be one more than most, or than
// mostFromNetwork from one subscriber's network. Only the first limit holds for loopback, where a proxy may be.
func LimitConnections(inner net.Listener, most, mostFromNetwork int) net.Listener {
	return &limitedListener{Listener: inner, most: most, mostFromNetwork: mostFromNetwork, open: map[netip.Prefix]int{}}
}

// RemoteAddr returns the address of a connection's other end, with IPv4 as IPv4 even on a dual-stack socket.
func RemoteAddr(conn net.Conn) netip.AddrPort {
	from, _ := netip.ParseAddrPort(conn.RemoteAddr().String())
	return netip.AddrPortFrom(from.Addr().Unmap(), from.Port())
}

type limitedListener struct {
	net.Listener
	most, mostFromNetwork int

	mu    sync.Mutex
	total int
	open  map[netip.Prefix]int
}

func (l *limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		from := RemoteAddr(conn).Addr()
		if l.take(from) {
			return limitedConn{conn, sync.OnceFunc(func() { l.release(from) })}, nil
		}
		conn.Close()
	}
}

func (l *limitedListener) take(from netip.Addr) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	network := transport.Network(from)
	if l.total == l.most || l.open[network] >= l.mostFromNetwork && !from.IsLoopback() {
		return false
	}
	l.total++
	l.open[network]++
	return true
}

func (l *limitedListener) release(from netip.Addr) {
	l.mu.Lock()
	defer l.mu.Unlock()
	network := transport.Network(from)
	l.total--
	l.open[network]--
	if l.open[network] == 0 {
		delete(l.open, network)
	}
}

type limitedConn struct {
	net.Conn
	release func()
}

func (c limitedConn) Close() error {
	c.release()
	return c.Conn.Close()
}
