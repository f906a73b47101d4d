// Package udp owns the real sockets: IPv4 and IPv6, never blocking, and polled by one goroutine. It never
// reports an IPv4-mapped address, and knows nothing of what the datagrams hold.
//
// Its API is not stable: only other parts of Salient should import it.
package udp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"syscall"
	"time"

	"github.com/salient-net/salient/core/transport"
)

// The errors of Listen and Dial wrap one of these where it is the cause.
var (
	ErrBadAddress  = errors.New("not an address of the form HOST:PORT")
	ErrBadPort     = errors.New("bad port: use a number from 1 to 65535")
	ErrBadZone     = errors.New("a link-local address needs one of this machine's interfaces, as in [fe80::7%eth0]:7777")
	ErrUnknownName = errors.New("unknown host name")
	ErrPortInUse   = errors.New("port in use: stop what holds it, or choose another")
)

// listenLookupTimeout bounds the name look-up of Listen, which has no context.
const listenLookupTimeout = 5 * time.Second

// options say what kind of socket to open.
type options struct {
	local  netip.AddrPort
	remote netip.AddrPort // if valid, the only address to talk to
	// bufferBytes is asked of the kernel for each direction, which may grant less.
	bufferBytes int
	// batch is the most datagrams that one system call reads or writes.
	batch int
	// timestamped asks the kernel for each datagram's time of arrival.
	timestamped bool
	// backlog is the most datagrams that the portable reader holds.
	backlog int
}

// everyAddress reports whether the socket is a server's on all of the machine's addresses.
func (o options) everyAddress() bool { return o.local.Addr().IsUnspecified() && !o.remote.IsValid() }

// dualStack reports whether the socket carries both families.
func (o options) dualStack() bool { return o.everyAddress() && o.local.Addr().Is6() }

// A server's buffers hold half a second of traffic from 128 clients. A client's hold one burst of a download.
var (
	serverOptions = options{bufferBytes: 4 << 20, batch: 192, backlog: 4096, timestamped: true}
	clientOptions = options{bufferBytes: 512 << 10, batch: 8, backlog: 256}
)

// An opener makes one kind of system socket, and returns the address that it is bound to.
type opener func(options) (systemSocket, netip.AddrPort, error)

type systemSocket interface {
	transport.BatchSocket
	backlog() int
}

// A Socket is a transport.BatchSocket on a real network. It drops datagrams over
// transport.MaxDatagram, and those that the system has no room for. Other goroutines than its
// owner may call Send and SendBatch.
type Socket struct {
	system systemSocket
	local  netip.AddrPort
	remote netip.AddrPort
	// dualStack is set if it carries both families. Otherwise it carries that of local.
	dualStack bool
	// sending is held to send and to close.
	sending sync.Mutex
	closed  bool
	// Only a socket in a Group is ever known to be empty.
	grouped, empty bool
}

// Listen opens a server's socket. An empty host or [::] means every address of both families, or of IPv4 on a
// machine that has no IPv6. 0.0.0.0 means every IPv4 address, and port 0 any free port.
func Listen(hostport string) (*Socket, error) {
	return listen(openNative, hostport)
}

// Dial resolves hostport and opens a socket that talks to that address alone, which it also
// returns. It sends nothing, so it cannot tell whether a server is there. For a name, DialAny does better.
func Dial(ctx context.Context, hostport string) (*Socket, netip.AddrPort, error) {
	return dial(ctx, openNative, net.DefaultResolver.LookupNetIP, hostport)
}

func listen(open opener, hostport string) (*Socket, error) {
	ctx, cancel := context.WithTimeout(context.Background(), listenLookupTimeout)
	defer cancel()
	local, err := resolve(ctx, net.DefaultResolver.LookupNetIP, hostport)
	if err != nil {
		return nil, fmt.Errorf("listen on %q: %w", hostport, err)
	}
	o := serverOptions
	o.local = local
	system, local, err := open(o)
	if err != nil && o.dualStack() && !errors.Is(explainBind(err), ErrPortInUse) {
		// A system with no IPv6, and a sandbox that forbids it, each have an error of their own.
		o.local = netip.AddrPortFrom(netip.IPv4Unspecified(), o.local.Port())
		system, local, err = open(o)
	}
	if err != nil {
		return nil, fmt.Errorf("listen on %q: %w", hostport, explainBind(err))
	}
	return &Socket{system: system, local: local, dualStack: o.dualStack()}, nil
}

func dial(ctx context.Context, open opener, lookup lookupFunc, hostport string) (*Socket, netip.AddrPort, error) {
	var socket *Socket
	remote, err := resolve(ctx, lookup, hostport)
	if err == nil {
		socket, err = connect(open, dialable(remote))
	}
	if err != nil {
		return nil, netip.AddrPort{}, fmt.Errorf("connect to %q: %w", hostport, err)
	}
	return socket, socket.remote, nil
}

var loopback4 = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// dialable replaces an unspecified address. A server that listens on one, of either family, is on IPv4's loopback too.
func dialable(remote netip.AddrPort) netip.AddrPort {
	if remote.Addr().IsUnspecified() {
		return netip.AddrPortFrom(loopback4, remote.Port())
	}
	return remote
}

// connect opens a client's socket.
func connect(open opener, remote netip.AddrPort) (*Socket, error) {
	if remote.Port() == 0 {
		return nil, ErrBadPort
	}
	source, loopback := netip.IPv6Unspecified(), netip.IPv6Loopback()
	if isIPv4(remote) {
		source, loopback = netip.IPv4Unspecified(), loopback4
	}
	if remote.Addr().IsLoopback() {
		source = loopback
	}
	o := clientOptions
	o.local = netip.AddrPortFrom(source, 0)
	o.remote = remote
	system, local, err := open(o)
	if err != nil {
		return nil, err
	}
	return &Socket{system: system, local: local, remote: remote}, nil
}

func explainBind(err error) error {
	const windowsAddrInUse = syscall.Errno(10048)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddrInUse) {
		return ErrPortInUse
	}
	return err
}

// Addr returns the address that the socket is bound to.
func (s *Socket) Addr() netip.AddrPort { return s.local }

// Receive implements transport.Socket. It drops a datagram that does not fit buf.
func (s *Socket) Receive(now time.Duration, buf []byte) (n int, from netip.AddrPort, ok bool) {
	if !s.Waiting() {
		return 0, netip.AddrPort{}, false
	}
	n, from, ok = s.system.Receive(now, buf[:min(len(buf), transport.MaxDatagram)])
	s.empty = s.grouped && !ok
	return n, from, ok
}

// Send implements transport.Socket.
func (s *Socket) Send(now time.Duration, to netip.AddrPort, data []byte) {
	s.sending.Lock()
	defer s.sending.Unlock()
	if s.carries(to, data) {
		s.system.Send(now, to, data)
	}
}

// SendBatch implements transport.BatchSocket.
func (s *Socket) SendBatch(now time.Duration, batch []transport.Datagram) {
	s.sending.Lock()
	defer s.sending.Unlock()
	for len(batch) > 0 {
		good := 0
		for good < len(batch) && s.carries(batch[good].To, batch[good].Data) {
			good++
		}
		s.system.SendBatch(now, batch[:good])
		batch = batch[min(good+1, len(batch)):]
	}
}

func (s *Socket) carries(to netip.AddrPort, data []byte) bool {
	ownFamily := to.IsValid() && (s.dualStack || isIPv4(to) == isIPv4(s.local))
	return !s.closed && len(data) <= transport.MaxDatagram && ownFamily && (!s.remote.IsValid() || to == s.remote)
}

// Waited implements transport.BatchSocket. A dialled socket may not know, and then gives zero.
func (s *Socket) Waited() time.Duration { return s.system.Waited() }

// LocalIP implements transport.BatchSocket.
func (s *Socket) LocalIP() netip.Addr { return s.system.LocalIP() }

// Backlog returns about how many datagrams can wait unread before the system drops one.
func (s *Socket) Backlog() int { return s.system.backlog() }

// Close frees the port. Later calls to any method do nothing.
func (s *Socket) Close() error {
	s.sending.Lock()
	defer s.sending.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	return s.system.Close()
}
