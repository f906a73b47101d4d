//go:build cgo

package session_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/secure"
)

// A meddler sits between a client's encryption and its ENet. What it sends gets fresh ENet sequence
// numbers, so only the encryption can catch it.
type meddler struct {
	*enet.Host
	meddle func(channel transport.Channel, sealed []byte) [][]byte
}

func (h *meddler) Send(peer transport.Peer, channel transport.Channel, sealed []byte) {
	all := [][]byte{sealed}
	if h.meddle != nil {
		all = h.meddle(channel, bytes.Clone(sealed))
	}
	for _, data := range all {
		h.Host.Send(peer, channel, data)
	}
}

// joinMeddled returns a player whom the match steps on each tick.
func (m *match) joinMeddled() (*client.Session, *meddler) {
	plain, err := enet.Dial(m.network.Listen(), m.socket.Addr(), 7)
	check(m.t, err)
	between := &meddler{Host: plain}
	host := secure.Client(between, nil, m.random)
	m.t.Cleanup(func() { host.Close() })
	s, err := client.NewSession(client.Config{Name: "meddled"}, host)
	check(m.t, err)
	m.onTick = func(*sim.Frame) {
		for _, event := range host.Poll(m.now) {
			s.Handle(m.now, event)
		}
		s.Update(m.now)
		host.Flush(m.now)
	}
	m.until("the player is in", 5*time.Second, func() bool { return s.State() == client.Playing })
	m.run(time.Second)
	return s, between
}

func flipped(sealed []byte, at int) []byte {
	altered := bytes.Clone(sealed)
	altered[at%len(altered)] ^= 1
	return altered
}

func TestReplayedAndAlteredMessagesNeverReachTheSession(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	listener := m.join(delayed)
	s, between := m.joinMeddled()
	var genuine, forged, arrived uint64
	between.meddle = func(_ transport.Channel, sealed []byte) [][]byte {
		genuine, forged = genuine+1, forged+2
		return [][]byte{flipped(sealed, int(genuine)), sealed, sealed}
	}
	m.run(stepSize) // deliver what was in flight
	m.inbound = func(event transport.Event, _ wire.Message) bool {
		if event.Peer == m.peers[1] {
			arrived++
		}
		return true
	}
	before := genuine
	check(t, s.Chat("once"))
	m.run(2 * time.Second)
	m.onTick = nil
	m.run(100 * ms)
	if rejected := m.host.Counters().Rejected; genuine < 120 || arrived != genuine-before || rejected != forged || m.server.Counters().Malformed != 0 {
		t.Errorf("%d of %d genuine messages arrived; %d of %d others were rejected", arrived, genuine-before, rejected, forged)
	}
	if got := listener.heard(); !slices.Equal(got, []string{"once"}) || m.server.Counters().Players != 2 {
		t.Errorf("heard %q", got)
	}
}

func TestAReliableMessageThatWasAlteredEndsTheConnectionRatherThanGoMissing(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	listener := m.join(delayed)
	s, between := m.joinMeddled()
	between.meddle = func(_ transport.Channel, sealed []byte) [][]byte { return [][]byte{flipped(sealed, 20)} }
	check(t, s.Chat("first"))
	between.meddle = nil
	check(t, s.Chat("second"))
	m.run(time.Second)
	if got := listener.heard(); len(got) != 0 || s.State() != client.Closed || len(listener.Roster()) != 1 {
		t.Errorf("heard %q; ending: %v", got, s.Ending())
	}
}
