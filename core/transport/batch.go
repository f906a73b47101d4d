package transport

import (
	"net/netip"
	"time"
)

// A Datagram is one of a batch to be sent.
type Datagram struct {
	// From is the local address to send from. If it is zero, the system chooses.
	From netip.Addr
	To   netip.AddrPort
	Data []byte
}

// A BatchSocket is a Socket made to be polled rarely: it tells when each datagram arrived, and sends many in
// one system call.
type BatchSocket interface {
	Socket
	// Waited returns how long the last received datagram waited in the socket.
	Waited() time.Duration
	// LocalIP returns the local address to which the last received datagram was sent, if the socket listens
	// on several. A reply must leave from that address, or routers and clients will drop it.
	LocalIP() netip.Addr
	// SendBatch is Send for each datagram in turn, in fewer system calls.
	SendBatch(now time.Duration, batch []Datagram)
}

// Batched returns socket itself if it is a BatchSocket. Otherwise it wraps it in one that sends datagrams one
// by one and reports no waiting time.
func Batched(socket Socket) BatchSocket {
	if batched, ok := socket.(BatchSocket); ok {
		return batched
	}
	return oneByOne{socket}
}

type oneByOne struct{ Socket }

func (oneByOne) Waited() time.Duration { return 0 }
func (oneByOne) LocalIP() netip.Addr   { return netip.Addr{} }

func (s oneByOne) SendBatch(now time.Duration, batch []Datagram) {
	for _, d := range batch {
		s.Send(now, d.To, d.Data)
	}
}
