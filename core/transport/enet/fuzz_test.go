//go:build cgo

package enet_test

import (
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/internal/transporttest"
)

// step writes one entry of a script: who sends and how long to wait after, the length, and the datagram.
func step(how byte, datagram []byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{how}, uint16(len(datagram))), datagram...)
}

// Who sends a datagram of a script.
const (
	fromPeer = iota
	fromStranger
	fromServer
	senders
)

// Go's fuzzer gets no coverage from C, so the seeds hold every command of ENet.
func seedScripts(tb testing.TB) (scripts [][]byte) {
	s := newScene(tb, 3)
	s.join(perfect)
	c := s.join(perfect)
	for channel := range transport.Channel(transport.Channels) {
		c.Send(transport.ServerPeer, channel, make([]byte, 10))
	}
	c.Send(transport.ServerPeer, transport.Reliable, make([]byte, 1200))
	sent := s.capture(c)
	var toServer, toClient []byte
	for _, datagram := range sent {
		toServer = append(toServer, step(fromPeer, datagram)...)
		toClient = append(toClient, step(fromServer, slices.Concat([]byte{datagram[0], 0}, datagram[2:]))...)
	}
	scripts = append(scripts, toServer, toClient, step(fromStranger, s.capture(s.dial(perfect))[0]))
	for command, size := range []int{4, 8, 48, 44, 8, 4, 6, 8, 24, 8, 12, 16, 24} {
		const wantsAck = 0x80
		datagram := slices.Concat(sent[0][:4], []byte{wantsAck | byte(command), 0xff, 0, 1}, make([]byte, size-4))
		scripts = append(scripts, slices.Concat(step(fromPeer, datagram), toServer))
	}
	return scripts
}

// Whatever a peer, a stranger or a server sends, events keep their order and limits, and another peer plays on.
func FuzzDatagrams(f *testing.F) {
	for _, script := range seedScripts(f) {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		s := newScene(t, 3)
		other := s.join(perfect)
		c := s.join(perfect)
		stranger := s.Network.Listen()
		s.server.Send(c.peer, transport.Bulk, make([]byte, 3000))
		rounds := 0
		for ; len(script) >= 3 && rounds < 64; rounds++ {
			how := script[0]
			length := min(int(binary.BigEndian.Uint16(script[1:])), len(script)-3)
			datagram := script[3 : 3+length]
			script = script[3+length:]
			switch how % senders {
			case fromPeer:
				s.inject(c, datagram)
			case fromStranger:
				stranger.Send(s.Now, s.socket.Addr(), datagram)
			case fromServer:
				s.socket.Send(s.Now, c.socket.Addr(), datagram)
			}
			s.server.Send(other.peer, transport.Reliable, transporttest.Message(rounds, 8))
			s.Run(transporttest.Step)
			s.Now += time.Duration(how/senders) * 10 * ms
		}
		s.Run(3 * transporttest.Step)
		wantNumbered(t, other.Messages(transport.Reliable), rounds)
		if other.Ended() {
			t.Fatalf("the other peer got %q", other.Cause())
		}
		for _, node := range []*transporttest.Node{s.server, c.Node} {
			last := map[transport.Peer]transport.EventKind{}
			for _, e := range node.Events {
				open := last[e.Peer] == transport.Connected || last[e.Peer] == transport.Received
				inOrder := open && e.Kind != transport.Connected || last[e.Peer] == 0 && e.Kind == transport.Connected
				last[e.Peer] = e.Kind
				if !inOrder || e.Channel >= transport.Channels || len(e.Data) > e.Channel.Limit()+transport.MaxOverhead {
					t.Fatalf("%+v is out of turn or over a limit", e)
				}
			}
		}
	})
}
