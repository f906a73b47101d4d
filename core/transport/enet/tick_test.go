//go:build cgo

package enet_test

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/internal/transporttest"
	"github.com/salient-net/salient/core/transport/netsim"
)

// A meteredSocket counts batches, and reports a waiting time of one microsecond for each byte of a datagram.
type meteredSocket struct {
	transport.BatchSocket
	batches, lastBytes int
}

func (s *meteredSocket) Receive(now time.Duration, buf []byte) (n int, from netip.AddrPort, ok bool) {
	s.lastBytes, from, ok = s.BatchSocket.Receive(now, buf)
	return s.lastBytes, from, ok
}

func (s *meteredSocket) Waited() time.Duration { return time.Duration(s.lastBytes) * time.Microsecond }

func (s *meteredSocket) SendBatch(now time.Duration, batch []transport.Datagram) {
	s.batches++
	s.BatchSocket.SendBatch(now, batch)
}

func newMeteredScene(t *testing.T) (*scene, *meteredSocket) {
	s := &scene{Harness: transporttest.New(t)}
	s.socket = s.Network.Listen()
	meter := &meteredSocket{BatchSocket: transport.Batched(s.socket)}
	host, err := enet.Listen(meter, 8, 1)
	if err != nil {
		t.Fatal(err)
	}
	s.server = s.Add(host)
	return s, meter
}

func TestAMessageSaysHowLongItsDatagramWaited(t *testing.T) {
	s, _ := newMeteredScene(t)
	c := s.join(perfect)
	s.Run(100 * ms)
	s.server.Events = nil
	s.server.Frozen = true
	for i, channel := range []transport.Channel{transport.Unreliable, transport.Reliable, transport.Unreliable} {
		c.Send(transport.ServerPeer, channel, make([]byte, 100*(i+1)))
		s.Run(transporttest.Step)
	}
	s.server.Frozen = false
	s.Run(transporttest.Step)
	var waited []time.Duration
	for _, event := range s.server.Events {
		waited = append(waited, event.Waited/time.Microsecond)
	}
	// ENet's headers add 10 bytes to either kind of datagram.
	if !slices.Equal(waited, []time.Duration{110, 210, 310}) {
		t.Errorf("they waited %d µs", waited)
	}
}

// Acknowledgements that arrived between ticks must be read before anything is resent, and pings must share a
// datagram that is being sent anyway.
func TestAServerPolledOnceATickSendsOneBatchAndNothingTwice(t *testing.T) {
	const ticks, size = 600, 300
	for _, link := range []netsim.Conditions{perfect, typical} {
		s, meter := newMeteredScene(t)
		talker, listener := s.join(link), s.join(link)
		s.Run(500 * ms)
		s.server.Frozen = true
		meter.batches = 0
		copies, toListener := 0, 0
		s.Network.Filter = func(_, to netip.AddrPort, data []byte) bool {
			if to == talker.socket.Addr() {
				copies += len(data) / size
			} else if to == listener.socket.Addr() {
				toListener++
			}
			return true
		}
		for tick := range ticks {
			s.Run(4 * transporttest.Step)
			s.server.Poll(s.Now)
			if tick%3 == 0 {
				s.server.Send(talker.peer, transport.Reliable, make([]byte, size))
				s.server.Send(listener.peer, transport.Unreliable, make([]byte, size))
			}
			s.server.Flush(s.Now)
		}
		// The listener's own pings, one a second, are acknowledged at once.
		if copies != ticks/3 || toListener > ticks/3+10 || meter.batches > ticks/3+20 {
			t.Errorf("at %v: %d reliable and %d unreliable datagrams for %d messages each, in %d batches", link.Latency, copies, toListener, ticks/3, meter.batches)
		}
	}
}
