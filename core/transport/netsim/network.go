package netsim

import (
	"net/netip"
	"time"
)

// A Network carries datagrams between its sockets in memory, at once and in order. It loses one
// only if it is over transport.MaxDatagram, or if 16,384 already wait unread. A network and all
// its sockets belong to one goroutine. Every socket reaches every other, whatever their families.
type Network struct {
	// Filter, if set, sees each datagram as it is sent, and returns whether to deliver it. It may
	// alter data, and must not keep it.
	Filter func(from, to netip.AddrPort, data []byte) bool

	sockets map[netip.AddrPort]*Socket
	made    uint32
}

// port is that of every new socket.
const port = 7000

// NewNetwork returns a network with no sockets.
func NewNetwork() *Network {
	return &Network{sockets: map[netip.AddrPort]*Socket{}}
}

// Listen returns a socket with an IPv4 address of its own.
func (n *Network) Listen() *Socket {
	n.made++
	ip := netip.AddrFrom4([4]byte{10, byte(n.made >> 16), byte(n.made >> 8), byte(n.made)})
	return n.listenAt(netip.AddrPortFrom(ip, port))
}

// Listen6 returns a socket with an IPv6 address in a /64 of its own.
func (n *Network) Listen6() *Socket {
	n.made++
	ip := netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, 0, byte(n.made >> 16), byte(n.made >> 8), byte(n.made), 15: 1})
	return n.listenAt(netip.AddrPortFrom(ip, port))
}

// Neighbour returns a socket at the next free IP address. For IPv6 that is in the same /64, as for one machine that
// uses many addresses.
func (s *Socket) Neighbour() *Socket {
	addr := s.addr
	for s.network.sockets[addr] != nil {
		addr = netip.AddrPortFrom(addr.Addr().Next(), addr.Port())
	}
	return s.network.listenAt(addr)
}

// Sibling returns a socket with the same IP address and another port, as for a player behind the same router.
func (s *Socket) Sibling() *Socket {
	addr := s.addr
	for s.network.sockets[addr] != nil {
		addr = netip.AddrPortFrom(addr.Addr(), addr.Port()+1)
	}
	return s.network.listenAt(addr)
}

func (n *Network) listenAt(addr netip.AddrPort) *Socket {
	n.sockets[addr] = &Socket{network: n, addr: addr}
	return n.sockets[addr]
}

// A Socket is one end point on a Network.
type Socket struct {
	network *Network
	addr    netip.AddrPort
	inbox   queue
	closed  bool
	scratch []byte // what Filter sees, so that it cannot alter the sender's buffer
}

// Addr returns the address at which other sockets reach this one.
func (s *Socket) Addr() netip.AddrPort { return s.addr }

// Send implements transport.Socket.
func (s *Socket) Send(_ time.Duration, to netip.AddrPort, data []byte) {
	if s.closed {
		return
	}
	if filter := s.network.Filter; filter != nil {
		s.scratch = append(s.scratch[:0], data...)
		data = s.scratch
		if !filter(s.addr, to, data) {
			return
		}
	}
	if receiver := s.network.sockets[to]; receiver != nil {
		receiver.inbox.push(0, s.addr, data)
	}
}

// Receive implements transport.Socket.
func (s *Socket) Receive(_ time.Duration, buf []byte) (n int, from netip.AddrPort, ok bool) {
	return s.inbox.receive(0, buf)
}

// Close takes the socket off the network.
func (s *Socket) Close() error {
	delete(s.network.sockets, s.addr)
	s.closed = true
	s.inbox = queue{}
	return nil
}

// Rebind simulates NAT rebinding: the socket gets a new port and, if newIP is set, a new IPv4 address.
// Datagrams to the old address are lost.
func (s *Socket) Rebind(newIP bool) {
	switch {
	case s.closed:
	case newIP:
		s.MoveTo(s.network.Listen())
	default:
		s.MoveTo(s.Sibling())
	}
}

// MoveTo gives an open socket the address of another, which it closes.
func (s *Socket) MoveTo(other *Socket) {
	_ = other.Close()
	delete(s.network.sockets, s.addr)
	s.addr = other.addr
	s.network.sockets[s.addr] = s
}
