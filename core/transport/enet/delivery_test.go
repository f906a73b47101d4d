//go:build cgo

package enet_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/internal/transporttest"
	"github.com/salient-net/salient/core/transport/netsim"
)

func TestSwingingRoundTripLosesNoMessage(t *testing.T) {
	s := newScene(t, 1)
	c := s.join(netsim.Conditions{Latency: 80 * ms})
	// Start on a steady link, so that ENet's throttle sees the swing as a change.
	s.Run(12 * time.Second)
	c.link.SetConditions(netsim.Conditions{Latency: 130 * ms, Jitter: 50 * ms})
	// Enough to wrap the 16-bit numbering, and close enough together to overtake each other.
	const count = 70000
	for i := range count {
		s.server.Send(c.peer, transport.Unreliable, transporttest.Message(i, 8))
		if i%10 == 0 {
			s.server.Send(c.peer, transport.Reliable, nil)
			s.Run(transporttest.Step)
		}
	}
	s.Run(time.Second)
	if got := len(c.Messages(transport.Unreliable)); got != count {
		t.Errorf("%d of %d came", got, count)
	}
}

func TestABadLinkKeepsEveryChannelsPromise(t *testing.T) {
	s := newScene(t, 1)
	c := s.join(awful)
	const count = 300
	sizes := []int{4, 100, 1172, 1173, 2344, transport.MaxReliable + transport.MaxOverhead}
	for i := range count {
		for _, from := range []struct {
			transport.Sender
			to transport.Peer
		}{{s.server, c.peer}, {c, transport.ServerPeer}} {
			from.Send(from.to, transport.Unreliable, transporttest.Message(i, 50))
			from.Send(from.to, transport.Reliable, transporttest.Message(i, sizes[i%len(sizes)]))
			from.Send(from.to, transport.Bulk, transporttest.Message(i, 1100))
		}
		s.Run(50 * ms)
	}
	s.Run(10 * time.Second)
	for _, n := range []*transporttest.Node{s.server, c.Node} {
		wantNumbered(t, n.Messages(transport.Reliable), count)
		wantNumbered(t, n.Messages(transport.Bulk), count)
		seen := map[int]bool{}
		for _, message := range n.Messages(transport.Unreliable) {
			if seen[transporttest.Number(message)] {
				t.Fatalf("unreliable message %d came twice", transporttest.Number(message))
			}
			seen[transporttest.Number(message)] = true
		}
		if len(seen) < count*8/10 || len(seen) == count || n.Counters().Rejected != 0 {
			t.Errorf("%d of %d unreliable messages came, and %d were rejected", len(seen), count, n.Counters().Rejected)
		}
	}
}

func TestAGapThatFillsTheReceiverDoesNotStallIt(t *testing.T) {
	s := newScene(t, 1)
	c := s.join(typical)
	const count, firstSize = 700, 777
	withheld := true
	s.Network.Filter = func(_, _ netip.AddrPort, data []byte) bool {
		return !withheld || len(data) < firstSize || len(data) > 1000
	}
	s.server.Send(c.peer, transport.Bulk, transporttest.Message(0, firstSize))
	for i := 1; i < count; i++ {
		s.server.Send(c.peer, transport.Bulk, transporttest.Message(i, 1160))
	}
	s.Run(3 * time.Second)
	wantNumbered(t, c.Messages(transport.Bulk), 0)
	withheld = false
	s.Run(5 * time.Second)
	wantNumbered(t, c.Messages(transport.Bulk), count)
}

func TestADownloadIsFastOnALossyLink(t *testing.T) {
	s := newScene(t, 1)
	c := s.join(netsim.Conditions{Latency: 80 * ms, Jitter: 10 * ms, Loss: 0.02})
	const size, count, outstanding = 1100, 3000, (128 << 10) / 1100
	sent := 0
	took := s.Until(time.Minute, "the download", func() bool {
		arrived := len(c.Events) - 1
		for ; sent < min(count, arrived+outstanding); sent++ {
			s.server.Send(c.peer, transport.Bulk, transporttest.Message(sent, size))
		}
		return arrived == count
	})
	wantNumbered(t, c.Messages(transport.Bulk), count)
	rate := size * count / 1000 / took.Seconds()
	cost := float64(s.server.Counters().BytesSent) / (size * count)
	t.Logf("%.0f KB/s, at %.2f bytes sent for each one delivered", rate, cost)
	if rate < 400 || cost > 1.2 {
		t.Error("want at least 400 KB/s, at no more than 1.2")
	}
}

func TestADownloadDelaysNoOtherChannel(t *testing.T) {
	s := newScene(t, 1)
	c := s.join(typical)
	for i := range 600 {
		s.server.Send(c.peer, transport.Bulk, transporttest.Message(i, 1100))
	}
	s.server.Send(c.peer, transport.Reliable, []byte("event"))
	s.server.Send(c.peer, transport.Unreliable, []byte("snapshot"))
	s.Until(typical.Latency/2+2*transporttest.Step, "both messages", func() bool {
		return len(c.Messages(transport.Reliable)) == 1 && len(c.Messages(transport.Unreliable)) == 1
	})
}

func TestOnePollDrainsMoreThanENetReadsAtOnce(t *testing.T) {
	s := newScene(t, 1)
	c := s.join(perfect)
	for i := range 1000 {
		c.Send(transport.ServerPeer, transport.Unreliable, transporttest.Message(i, 8))
		c.Flush(s.Now)
	}
	s.Run(transporttest.Step)
	wantNumbered(t, s.server.Messages(transport.Unreliable), 1000)
}

func TestCountersMatchTheWireAndAnIdleLinkIsCheap(t *testing.T) {
	s := newScene(t, 1)
	var up transport.Counters
	s.Network.Filter = func(_, to netip.AddrPort, data []byte) bool {
		if to == s.socket.Addr() {
			up.DatagramsSent++
			up.BytesSent += uint64(len(data) + transport.MinHeaderBytes)
		}
		return true
	}
	c := s.join(perfect)
	s.Run(20*time.Second + 500*ms)
	sent, received := c.Counters(), s.server.Counters()
	if sent.BytesSent != up.BytesSent || sent.DatagramsSent != up.DatagramsSent ||
		received.BytesReceived != up.BytesSent || received.DatagramsReceived != up.DatagramsSent {
		t.Errorf("the wire carried %+v; the client counts %+v and the server %+v", up, sent, received)
	}
	kbps := float64(up.BytesSent) * 8 / 1000 / 20.5
	t.Logf("%.2f kbps up", kbps)
	if kbps > 0.7 {
		t.Error("want at most 0.7")
	}
}

func TestAnAcknowledgementRidesWithTheReply(t *testing.T) {
	s := newScene(t, 1)
	c := s.join(perfect)
	s.server.Send(c.peer, transport.Reliable, []byte("event"))
	s.server.Flush(s.Now)
	before := c.Counters().DatagramsSent
	c.Poll(s.Now)
	c.Send(transport.ServerPeer, transport.Unreliable, []byte("input"))
	c.Flush(s.Now)
	if sent := c.Counters().DatagramsSent - before; sent != 1 {
		t.Errorf("sent %d datagrams", sent)
	}
}
