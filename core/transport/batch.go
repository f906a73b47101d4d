package transport

import (
	"net/netip"
	"time"
)

// A Datagram is one of a batch to be sent.
type Datagram struct {
	// From is the address of this machine to send from. With none, the system chooses.
	From netip.Addr
	To   netip.AddrPort
	Data []byte
}

// A BatchSocket is a Socket whose owner can come by seldom, and lose nothing by it.
type BatchSocket interface {
	Socket
	// Waited returns how long before its now the datagram of the last Receive had arrived.
	Waited() time.Duration
	// Dialled returns the address of this machine to which the datagram of the last Receive was sent, if the
	// socket has several. A reply must leave from there: routers and clients drop one from any other.
	Dialled() netip.Addr
	// SendBatch is Send for each datagram in turn, in fewer system calls.
	SendBatch(now time.Duration, batch []Datagram)
}

// Batched returns socket itself if it is a BatchSocket. Any other then sends its datagrams one by
// one, and takes each to have arrived when it is read.
func Batched(socket Socket) BatchSocket {
	if batched, ok := socket.(BatchSocket); ok {
		return batched
	}
	return oneByOne{socket}
}

type oneByOne struct{ Socket }

func (oneByOne) Waited() time.Duration { return 0 }
func (oneByOne) Dialled() netip.Addr   { return netip.Addr{} }

func (s oneByOne) SendBatch(now time.Duration, batch []Datagram) {
	for _, d := range batch {
		s.Send(now, d.To, d.Data)
	}
}
