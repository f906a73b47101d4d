//go:build cgo

package secure_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/internal/transporttest"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/secure"
)

// A pair is a server and its one client, which have been connected for a while.
type pair struct {
	*stack
	client *transporttest.Node
	socket *netsim.Socket
	link   *netsim.Impaired
	// sent is how many rounds play has sent.
	sent int
}

func newPair(t *testing.T, c netsim.Conditions, seed uint32) *pair {
	p := &pair{stack: newStack(t, 4, seed)}
	p.socket = p.Network.Listen()
	p.link = netsim.Impair(p.socket, netsim.Conditions{Latency: c.Latency}, uint64(seed))
	p.client = p.Add(secure.Client(must(enet.Dial(p.link, p.addr, seed)), nil, seeded(seed+1000)))
	p.Run(3 * time.Second)
	p.link.SetConditions(c)
	return p
}

// play has each side send a numbered message on each channel, about 60 times a second.
func (p *pair) play(d time.Duration) {
	for end := p.Now + d; p.Now < end; p.sent++ {
		for channel := range transport.Channel(transport.Channels) {
			p.client.Send(peer, channel, transporttest.Message(p.sent, 20))
			p.server.Send(peer, channel, transporttest.Message(p.sent, 20))
		}
		p.Run(4 * transporttest.Step)
	}
}

// wantAll fails unless the connection is still up, and everything that play sent on the channels has arrived.
func (p *pair) wantAll(channels ...transport.Channel) {
	p.TB.Helper()
	p.Run(5 * time.Second)
	for name, n := range map[string]*transporttest.Node{"client": p.client, "server": p.server} {
		if n.Ended() || len(n.Peers()) != 1 {
			p.TB.Fatalf("the %s had %d connections, and got %q", name, len(n.Peers()), n.Cause())
		}
		for _, channel := range channels {
			if got := len(n.Messages(channel)); got != p.sent {
				p.TB.Errorf("the %s got %d of %d on channel %d", name, got, p.sent, channel)
			}
		}
	}
}

func (p *pair) moves() (to []netip.AddrPort) {
	for _, event := range p.server.Events {
		if event.Kind == transport.Moved {
			to = append(to, event.Addr)
		}
	}
	return to
}

func (p *pair) bytesAt(socket *netsim.Socket) (total int) {
	buf := make([]byte, transport.MaxDatagram)
	for {
		n, _, ok := socket.Receive(p.Now, buf)
		if !ok {
			return total
		}
		total += n
	}
}

func TestAConnectionFollowsItsClientToANewAddressWithinASecond(t *testing.T) {
	for _, link := range []netsim.Conditions{{}, typical, awful} {
		for seed := range uint32(10) {
			p := newPair(t, link, seed)
			var want []netip.AddrPort
			for _, newIP := range []bool{false, true, false} {
				p.play(500 * ms)
				p.socket.Rebind(newIP)
				want = append(want, p.socket.Addr())
				first := p.sent
				p.play(time.Second)
				if got := p.client.Messages(transport.Unreliable); transporttest.Number(got[len(got)-1]) < first {
					t.Fatalf("%+v, seed %d: nothing new has reached %v", link, seed, p.socket.Addr())
				}
			}
			p.wantAll(transport.Reliable, transport.Bulk)
			if !slices.Equal(p.moves(), want) || p.server.Counters().Rejected+p.client.Counters().Rejected != 0 {
				t.Errorf("%+v, seed %d: moved to %v, want %v; %+v", link, seed, p.moves(), want, p.server.Counters())
			}
		}
	}
}

func TestAConnectionFollowsItsClientFromOneFamilyToTheOther(t *testing.T) {
	p := newPair(t, typical, 1)
	var want []netip.AddrPort
	for _, next := range []func() *netsim.Socket{p.Network.Listen6, p.socket.Neighbour, p.Network.Listen} {
		p.socket.MoveTo(next())
		want = append(want, p.socket.Addr())
		p.play(time.Second)
	}
	p.wantAll(transport.Reliable, transport.Bulk)
	if !slices.Equal(p.moves(), want) || p.server.Counters().Rejected != 0 {
		t.Errorf("moved to %v, want %v; %+v", p.moves(), want, p.server.Counters())
	}
}

// tick has the client send an input, and the server a snapshot on every third call.
func (p *pair) tick() {
	p.client.Send(peer, transport.Unreliable, transporttest.Message(p.sent, 50))
	if p.sent%3 == 0 {
		p.server.Send(peer, transport.Unreliable, transporttest.Message(p.sent, 400))
	}
	p.sent++
	p.Run(4 * transporttest.Step)
}

func TestAClientThatSendsOnlyInputsIsFollowedWithinASecond(t *testing.T) {
	p := newPair(t, awful, 1)
	for i := range 50 {
		for range 60 + i {
			p.tick()
		}
		p.socket.Rebind(i%2 == 0)
		first := p.sent
		for range 60 {
			p.tick()
		}
		if got := p.client.Messages(transport.Unreliable); transporttest.Number(got[len(got)-1]) < first {
			t.Fatalf("nothing new has reached %v", p.socket.Addr())
		}
	}
	p.link.SetConditions(typical)
	p.Run(time.Second)
	before := len(p.server.Messages(transport.Unreliable))
	for range 60 {
		p.tick()
	}
	p.Run(time.Second)
	if got := len(p.server.Messages(transport.Unreliable)) - before; got != 60 {
		t.Errorf("%d of 60 inputs came from the last address", got)
	}
	if got := p.server.Counters().Rejected + p.client.Counters().Rejected; got != 0 {
		t.Errorf("%d were rejected", got)
	}
}

func TestTrailersAddLessThanTwoKbpsToInputs(t *testing.T) {
	const ticks, inputBytes = 625, 50 + 49 // ten seconds
	p := newPair(t, netsim.Conditions{Latency: 80 * ms, Jitter: 10 * ms, Loss: 0.02}, 1)
	before := p.client.Counters().BytesSent
	for range ticks {
		p.tick()
	}
	// This includes pings and their acknowledgements.
	kbps := float64(p.client.Counters().BytesSent-before-ticks*inputBytes) * 8 / 10_000
	t.Logf("%.2f kbps", kbps)
	if kbps >= 2 {
		t.Errorf("they add %.2f kbps", kbps)
	}
}

func TestAClientThatSendsNothingIsFollowedWithinASecondToo(t *testing.T) {
	p := newPair(t, netsim.Conditions{Latency: 250 * ms}, 1)
	for i := range 20 {
		p.Run(time.Duration(i) * 70 * ms)
		p.socket.Rebind(i%2 == 0)
		p.Until(time.Second, "a message at the new address", func() bool {
			p.server.Send(peer, transport.Unreliable, transporttest.Message(i, 4))
			got := p.client.Messages(transport.Unreliable)
			return len(got) > 0 && transporttest.Number(got[len(got)-1]) == i
		})
	}
}

func TestAReplayedOrForgedDatagramMovesNothing(t *testing.T) {
	p := newPair(t, typical, 1)
	var overheard [][]byte
	p.Network.Filter = func(from, _ netip.AddrPort, data []byte) bool {
		if from != p.socket.Addr() {
			return true
		}
		overheard = append(overheard, bytes.Clone(data))
		return len(overheard) != 5 // drop this one, so that its copy is genuine and unseen, but not the newest
	}
	p.play(time.Second)
	p.Network.Filter = nil
	stranger := p.Network.Listen()
	for _, datagram := range overheard {
		stranger.Send(p.Now, p.addr, datagram)
		for _, damaged := range damage(transport.Event{Data: datagram}) {
			stranger.Send(p.Now, p.addr, damaged.Data)
		}
		p.play(transporttest.Step)
	}
	p.wantAll(transport.Reliable, transport.Bulk)
	if got := p.bytesAt(stranger); got != 0 || len(p.moves()) != 0 {
		t.Errorf("the stranger was sent %d bytes, and the connection moved to %v", got, p.moves())
	}
}

// A client that spoofs another's address has the same effect.
func TestACopyThatOutrunsTheOriginalMovesNothingAndIsNotAmplified(t *testing.T) {
	p := newPair(t, typical, 1)
	stranger, copied := p.Network.Listen(), 0
	p.Network.Filter = func(from, to netip.AddrPort, data []byte) bool {
		if from == p.socket.Addr() {
			stranger.Send(p.Now, to, data)
			copied += len(data)
		}
		return true
	}
	p.play(2 * time.Second)
	p.wantAll(transport.Unreliable, transport.Reliable, transport.Bulk)
	if got := p.bytesAt(stranger); got == 0 || got > copied || len(p.moves()) != 0 {
		t.Errorf("the stranger was sent %d bytes for %d, and the connection moved to %v", got, copied, p.moves())
	}
}

// forgeries returns datagrams for slot 0 that hold one ENet command, one for each session number.
func forgeries(command ...byte) (datagrams [][]byte) {
	const hasTime, sessionShift = 0x8000, 12
	for session := range uint16(4) {
		header := binary.BigEndian.AppendUint16(nil, hasTime|session<<sessionShift)
		datagrams = append(datagrams, slices.Concat(header, []byte{0, 1}, command))
	}
	return datagrams
}

func TestAForgedSenderCanNeitherEndNorStallAConnection(t *testing.T) {
	// Each begins with ENet's number for the command, with its flags, then the channel and a sequence number.
	commands := map[string][]byte{
		"a goodbye":                    {0x44, 0xff, 0, 0, 0, 0, 0, 0},
		"the next reliable message":    {0x86, byte(transport.Bulk), 0, 1, 0, 1, 'x'},
		"an unreliable one, far ahead": {0x49, byte(transport.Unreliable), 0, 0, 0x70, 0, 0, 1, 'x'},
	}
	for name, command := range commands {
		for _, toServer := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s, to the server: %v", name, toServer), func(t *testing.T) {
				p := newPair(t, typical, 1)
				p.Run(3 * time.Second)
				for _, datagram := range forgeries(command...) {
					if toServer {
						p.socket.Send(p.Now, p.addr, datagram)
					} else {
						p.listener.Send(p.Now, p.socket.Addr(), datagram)
					}
				}
				p.Run(200 * ms)
				p.play(time.Second)
				p.wantAll(transport.Unreliable, transport.Reliable, transport.Bulk)
				if got := p.server.Counters().Rejected + p.client.Counters().Rejected; got != 1 {
					t.Errorf("%d were rejected, want the one with the right session number", got)
				}
			})
		}
	}
}

// A noTrailers host ignores Authenticate, as one of an earlier version does.
type noTrailers struct{ *enet.Host }

func (noTrailers) Authenticate(transport.Peer, transport.Authenticator) {}

func TestASideOfAnEarlierVersionCanStillBeToldSo(t *testing.T) {
	for _, oldServer := range []bool{true, false} {
		r := transporttest.New(t)
		socket := r.Network.Listen()
		listening := must(enet.Listen(socket, 1, 1))
		dialling := must(enet.Dial(r.Network.Listen(), socket.Addr(), 2))
		below := [2]secure.Listener{listening, noTrailers{dialling}}
		if oldServer {
			below = [2]secure.Listener{noTrailers{listening}, dialling}
		}
		server := r.Add(secure.Server(below[0], newKey(t, 1), seeded(1)))
		client := r.Add(secure.Client(below[1], nil, seeded(2)))
		r.Run(time.Second)
		client.Send(peer, transport.Reliable, []byte("hello"))
		r.Run(time.Second)
		server.Send(peer, transport.Reliable, []byte("another version"))
		server.Disconnect(peer)
		r.Until(time.Second, "the end", client.Ended)
		if got := fmt.Sprintf("%s %s", server.Messages(transport.Reliable), client.Messages(transport.Reliable)); got != "[hello] [another version]" {
			t.Errorf("with an old server: %v, got %s", oldServer, got)
		}
	}
}
