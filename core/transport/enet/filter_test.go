//go:build cgo

package enet_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/internal/transporttest"
)

// capture returns the datagrams that the client sends when it flushes, and withholds them.
func (s *scene) capture(c *client) (datagrams [][]byte) {
	s.Network.Filter = func(_, _ netip.AddrPort, data []byte) bool {
		datagrams = append(datagrams, bytes.Clone(data))
		return false
	}
	c.Flush(s.Now)
	s.Network.Filter = nil
	return datagrams
}

func (s *scene) inject(c *client, datagram []byte) { c.socket.Send(s.Now, s.socket.Addr(), datagram) }

// Where fields lie in a datagram whose first command is reliable.
const (
	connectMTU, connectChannels         = 12, 20
	fragmentCount, fragmentTotal, start = 12, 20, 8
)

func TestAnImpossibleFragmentIsRefused(t *testing.T) {
	for name, change := range map[string]struct{ at, value int }{
		"a message of 30 MiB":  {fragmentTotal, 30 << 20},
		"a message with holes": {fragmentCount, 1},
	} {
		s := newScene(t, 1)
		c := s.join(perfect)
		c.Send(transport.ServerPeer, transport.Reliable, transporttest.Message(0, 5000))
		fragment := s.capture(c)[0]
		binary.BigEndian.PutUint32(fragment[change.at:], uint32(change.value))
		s.inject(c, fragment)
		s.Run(2 * time.Second)
		if rejected := s.server.Counters().Rejected; rejected != 1 {
			t.Errorf("%s: %d rejected", name, rejected)
		}
		wantNumbered(t, s.server.Messages(transport.Reliable), 1)
	}
}

func TestMessagesThatNeverCompleteAreKeptOnlyUpToALimit(t *testing.T) {
	s := newScene(t, 1)
	c := s.join(perfect)
	c.Send(transport.ServerPeer, transport.Reliable, make([]byte, transport.MaxReliable))
	fragment := s.capture(c)[0]
	c.Frozen = true
	// ENet acknowledges exactly the commands that it accepts, so the acks count them.
	kept := 0
	for i := range 500 {
		binary.BigEndian.PutUint16(fragment[start:], uint16(2+i))
		before := s.server.Counters().DatagramsSent
		s.inject(c, fragment)
		s.server.Poll(s.Now)
		s.server.Flush(s.Now)
		kept += int(s.server.Counters().DatagramsSent-before) * transport.MaxReliable
	}
	if kept != 256<<10 {
		t.Errorf("kept %d bytes", kept)
	}
}

func TestAPeerCannotNegotiateSmallerTerms(t *testing.T) {
	for _, change := range []struct{ at, value, rejected int }{
		{connectMTU, 576, 1}, {connectMTU, 1199, 1}, {connectChannels, 1, 1},
		{connectMTU, 1392, 0}, // the MTU of an unmodified ENet
	} {
		s := newScene(t, 1)
		c := s.dial(perfect)
		request := s.capture(c)[0]
		binary.BigEndian.PutUint32(request[change.at:], uint32(change.value))
		s.inject(c, request)
		s.Run(100 * ms)
		if rejected := int(s.server.Counters().Rejected); rejected != change.rejected || len(s.server.Peers()) != 1-rejected {
			t.Errorf("%+v: %d rejected, %d connected", change, rejected, len(s.server.Peers()))
		}
	}
}

func TestDamagedDatagramsHarmNoOtherPeer(t *testing.T) {
	s := newScene(t, 64)
	other := s.join(perfect)
	random := rand.New(rand.NewPCG(1, 2))
	const rounds = 40
	for round := range rounds {
		c := s.join(perfect)
		for channel := range transport.Channel(transport.Channels) {
			c.Send(transport.ServerPeer, channel, make([]byte, 10))
		}
		c.Send(transport.ServerPeer, transport.Reliable, make([]byte, 1200))
		for _, datagram := range s.capture(c) {
			for cut := range min(len(datagram), 80) {
				s.inject(c, datagram[:cut])
				damaged := slices.Clone(datagram)
				damaged[cut] ^= byte(1 + random.IntN(255))
				s.inject(c, damaged)
			}
		}
		s.server.Send(other.peer, transport.Reliable, transporttest.Message(round, 8))
		s.Run(20 * ms)
	}
	wantNumbered(t, other.Messages(transport.Reliable), rounds)
	if other.Ended() || s.server.Counters().Rejected < rounds*80 {
		t.Errorf("the other peer got %q; %d rejected", other.Cause(), s.server.Counters().Rejected)
	}
}
