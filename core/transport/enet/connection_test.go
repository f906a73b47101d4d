//go:build cgo

package enet_test

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/internal/transporttest"
	"github.com/salient-net/salient/core/transport/netsim"
)

func TestHalfOpenConnectionsKeepNoPlayerOut(t *testing.T) {
	s := newScene(t, 8)
	abandon := func() {
		for range 200 {
			c := s.dial(perfect)
			c.Flush(s.Now)
			c.Frozen = true
		}
	}
	first := s.join(typical)
	abandon()
	second := s.join(typical)
	abandon()
	s.Run(6 * time.Second)
	if len(s.server.Events) != 2 || first.Ended() || second.Ended() {
		t.Errorf("the server saw %+v", s.server.Events)
	}
}

func TestAFullHostKeepsItsPlayers(t *testing.T) {
	s := newScene(t, 1)
	player, late := s.join(typical), s.dial(typical)
	s.Until(6*time.Second, "the dial to fail", late.Ended)
	if late.Cause() != transport.NoAnswer || player.Ended() {
		t.Errorf("the newcomer got %q and the player %q", late.Cause(), player.Cause())
	}
}

func TestAPeerThatNeverAcknowledgesOverflows(t *testing.T) {
	for _, test := range []struct {
		channel     transport.Channel
		size, count int
	}{{transport.Reliable, 1000, 1100}, {transport.Bulk, 1000, 1100}, {transport.Reliable, 0, 9000}} {
		s := newScene(t, 2)
		deaf, other := s.join(typical), s.join(typical)
		deaf.Frozen = true
		for range test.count {
			s.server.Send(deaf.peer, test.channel, make([]byte, test.size))
		}
		s.server.Send(other.peer, test.channel, transporttest.Message(0, 8))
		s.Run(100 * ms)
		if s.server.Cause() != transport.Overflowed {
			t.Errorf("%+v gave %q", test, s.server.Cause())
		}
		wantNumbered(t, other.Messages(test.channel), 1)
	}
}

func TestANewcomerInTheSameSlotInheritsNothing(t *testing.T) {
	s := newScene(t, 1)
	first := s.join(perfect)
	sendAll := func() {
		for channel := range transport.Channel(transport.Channels) {
			for range 100 {
				s.server.Send(first.peer, channel, make([]byte, 1000))
			}
		}
	}
	sendAll()
	first.Close()
	second := s.join(perfect)
	sendAll()
	s.server.Disconnect(first.peer)
	s.Run(5 * time.Second)
	if second.peer == first.peer || len(second.Events) != 1 || second.Events[0].Peer != transport.ServerPeer {
		t.Errorf("peers %d and %d; the second saw %d events", first.peer, second.peer, len(second.Events))
	}
}

// A game that crashes and restarts may get its old port, to which the server keeps sending for ten more seconds.
func TestANewcomerAtTheSameAddressInheritsNothing(t *testing.T) {
	for name, toTheGone := range map[string]func(s *scene, gone transport.Peer){
		"unreliable": func(s *scene, gone transport.Peer) {
			for range 20 {
				s.server.Send(gone, transport.Unreliable, transporttest.Message(999, 8))
			}
		},
		"reliable": func(s *scene, gone transport.Peer) {
			s.server.Send(gone, transport.Reliable, transporttest.Message(999, 8))
		},
		"bulk": func(s *scene, gone transport.Peer) {
			s.server.Send(gone, transport.Bulk, transporttest.Message(999, 8))
		},
		"goodbye": func(s *scene, gone transport.Peer) { s.server.Disconnect(gone) },
	} {
		t.Run(name, func(t *testing.T) {
			const count = 100
			s := newScene(t, 8)
			c := s.join(typical)
			for range 3 {
				c.Frozen = true
				c.socket.Close()
				gone, address := s.server.Peers(), c.socket.Addr()
				haunt := func() {
					for _, peer := range gone {
						toTheGone(s, peer)
					}
				}
				c = s.dialFrom(c.socket.Sibling(), typical)
				if c.socket.Addr() != address {
					t.Fatalf("the newcomer is at %v, not %v", c.socket.Addr(), address)
				}
				s.Until(time.Second, "a connection", func() bool {
					haunt()
					return len(s.server.Peers()) > len(gone)
				})
				for i := range count {
					haunt()
					for channel := range transport.Channel(transport.Channels) {
						s.server.Send(s.server.Peers()[len(gone)], channel, transporttest.Message(i, 8))
					}
					s.Run(transporttest.Step)
				}
				s.Run(500 * ms)
				for channel := range transport.Channel(transport.Channels) {
					wantNumbered(t, c.Messages(channel), count)
				}
				if c.Ended() {
					t.Fatalf("the newcomer got %q", c.Cause())
				}
			}
		})
	}
}

func TestADialIgnoresTheAnswerToAnEarlierOneFromItsAddress(t *testing.T) {
	s := newScene(t, 8)
	first := s.dial(perfect)
	first.Flush(s.Now)
	first.Frozen = true
	first.socket.Close()
	second := s.dialFrom(first.socket.Sibling(), typical)
	s.Run(6 * time.Second)
	if len(second.Peers()) != 1 || second.Ended() || len(s.server.Events) != 1 {
		t.Errorf("the client saw %+v, and the server %+v", second.Events, s.server.Events)
	}
}

func TestAClosedPortGivesNoAnswerAfterFiveSeconds(t *testing.T) {
	s := newScene(t, 1)
	s.server.Close()
	c := s.dial(typical)
	took := s.Until(6*time.Second, "the dial to fail", c.Ended)
	if took < 5*time.Second || len(c.Events) != 1 || c.Cause() != transport.NoAnswer || c.Events[0].Peer != transport.ServerPeer {
		t.Errorf("after %v: %+v", took, c.Events)
	}
}

func TestBadArgumentsNameTheCause(t *testing.T) {
	socket := netsim.NewNetwork().Listen()
	if _, err := enet.Dial(socket, netip.MustParseAddrPort("[::1]:0"), 1); err == nil || !strings.Contains(err.Error(), "port") {
		t.Errorf("dialling port 0 gave %v", err)
	}
	for _, peers := range []int{0, enet.MaxPeers + 1} {
		if _, err := enet.Listen(socket, peers, 1); err == nil || !strings.Contains(err.Error(), "1 to 4095") {
			t.Errorf("%d peers gave %v", peers, err)
		}
	}
}

func TestASilentPeerTimesOutAfterTenSeconds(t *testing.T) {
	for _, playFor := range []time.Duration{0, 3300 * ms} {
		s := newScene(t, 1)
		c := s.join(typical)
		s.Run(playFor)
		c.link.SetConditions(netsim.Conditions{Loss: 1})
		s.Run(8800 * ms)
		if c.Ended() || s.server.Ended() {
			t.Fatal("ended early")
		}
		s.Run(1300 * ms)
		if c.Cause() != transport.TimedOut || s.server.Cause() != transport.TimedOut {
			t.Errorf("the client got %q and the server %q", c.Cause(), s.server.Cause())
		}
	}
}

func TestConnectionsSurviveFreezesOnAnAwfulLinkForMinutes(t *testing.T) {
	s := newScene(t, 8)
	nodes := []*transporttest.Node{s.server}
	for range 8 {
		nodes = append(nodes, s.join(awful).Node)
	}
	for range 3 {
		for _, n := range nodes {
			n.Frozen = true
			s.Run(3 * time.Second)
			n.Frozen = false
			s.Run(7 * time.Second)
		}
	}
	for i, n := range nodes {
		if n.Ended() {
			t.Errorf("node %d: %v", i, n.Cause())
		}
	}
}

func TestDisconnectDeliversWhatWasQueued(t *testing.T) {
	s := newScene(t, 1)
	c := s.join(netsim.Conditions{Latency: 80 * ms, Loss: 0.05})
	for i := range 150 {
		s.server.Send(c.peer, transport.Reliable, transporttest.Message(i, 20))
		s.server.Send(c.peer, transport.Bulk, transporttest.Message(i, 1100))
	}
	s.server.Disconnect(c.peer)
	s.server.Send(c.peer, transport.Reliable, []byte("too late"))
	c.Send(transport.ServerPeer, transport.Reliable, []byte("too late"))
	s.Run(3100 * ms)
	wantNumbered(t, c.Messages(transport.Reliable), 150)
	wantNumbered(t, c.Messages(transport.Bulk), 150)
	if c.Cause() != transport.Closed || s.server.Cause() != transport.Closed || len(s.server.Events) != 2 {
		t.Errorf("the client got %q; the server saw %+v", c.Cause(), s.server.Events)
	}
}

func TestDisconnectDoesNotWaitForEverForASilentPeer(t *testing.T) {
	s := newScene(t, 1)
	c := s.join(typical)
	c.Frozen = true
	s.server.Send(c.peer, transport.Reliable, []byte("goodbye"))
	s.server.Disconnect(c.peer)
	s.Until(12100*ms, "the end", s.server.Ended)
}

func TestDisconnectCancelsADial(t *testing.T) {
	s := newScene(t, 1)
	c := s.dial(typical)
	c.Disconnect(transport.ServerPeer)
	s.Run(time.Second)
	if len(c.Events) != 1 || c.Cause() != transport.Closed || len(s.server.Events) != 0 {
		t.Errorf("the client saw %+v and the server %+v", c.Events, s.server.Events)
	}
}

func TestCloseSendsTheLastMessageAndADisconnect(t *testing.T) {
	s := newScene(t, 1)
	c := s.join(typical)
	c.Send(transport.ServerPeer, transport.Reliable, transporttest.Message(0, 8))
	c.Close()
	s.Run(transporttest.Step)
	wantNumbered(t, s.server.Messages(transport.Reliable), 1)
	if s.server.Cause() != transport.Closed {
		t.Errorf("got %q", s.server.Cause())
	}
}

func TestADownloadKeepsAClientConnectedThatGetsNoAcknowledgement(t *testing.T) {
	const needsAcknowledgement = 0x80 // in the first byte of ENet's header
	s := newScene(t, 1)
	c := s.join(typical)
	s.Network.Filter = func(from, _ netip.AddrPort, data []byte) bool {
		return from == s.socket.Addr() || data[0]&needsAcknowledgement == 0
	}
	for i := range 30 {
		s.server.Send(c.peer, transport.Bulk, transporttest.Message(i, 1000))
		s.Run(500 * ms)
	}
	if c.Ended() {
		t.Fatalf("the client got %q during the download", c.Cause())
	}
	s.Run(10 * time.Second)
	if c.Cause() != transport.TimedOut {
		t.Errorf("the client got %q after it", c.Cause())
	}
}

func TestADialSurvivesTheLossOfManyAnswers(t *testing.T) {
	s, lost := newScene(t, 1), 0
	s.Network.Filter = func(from, _ netip.AddrPort, _ []byte) bool {
		if from == s.socket.Addr() && lost < 6 {
			lost++
			return false
		}
		return true
	}
	c := s.dial(typical)
	s.Until(5*time.Second, "a connection", func() bool { return len(c.Peers()) == 1 && len(s.server.Peers()) == 1 })
}

func TestTwoBehindOneRouterDoNotDisplaceEachOtherInAFlood(t *testing.T) {
	for _, ipv6 := range []bool{false, true} {
		s := newScene(t, 8)
		flood, router := s.Network.Listen().Sibling, s.Network.Listen().Sibling
		if ipv6 {
			flood, router = s.Network.Listen6().Neighbour, s.Network.Listen6().Sibling
		}
		for range 20 {
			c := s.dialFrom(flood(), perfect)
			c.Flush(s.Now)
			c.Frozen = true
		}
		s.Run(100 * ms)
		s.dialFrom(router(), typical)
		s.Run(20 * ms)
		s.dialFrom(router(), typical)
		s.Until(400*ms, "both", func() bool { return len(s.server.Peers()) == 2 })
	}
}

func TestAnIPv6PeerIsKnownByItsWholeAddressAndCountedWithItsHeaders(t *testing.T) {
	s := newScene(t, 4)
	first := s.Network.Listen6()
	var carried uint64
	s.Network.Filter = func(from, _ netip.AddrPort, data []byte) bool {
		if from == s.socket.Addr() {
			carried += uint64(len(data) + 48)
		}
		return true
	}
	for _, socket := range []*netsim.Socket{first, first.Neighbour()} {
		s.seed = 0 // the same request, from addresses that differ only in their last byte
		s.dialFrom(socket, perfect)
		s.Run(100 * ms)
		if events := s.server.Events; len(events) == 0 || events[len(events)-1].Addr != socket.Addr() {
			t.Fatalf("%v is not in %+v", socket.Addr(), events)
		}
	}
	if counted := s.server.Counters().BytesSent; counted != carried {
		t.Errorf("%d bytes were counted, and %d sent", counted, carried)
	}
}
