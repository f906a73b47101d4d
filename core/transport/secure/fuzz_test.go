package secure_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/internal/transporttest"
)

// An attacker on the path tampers with a connection, by a script of four bytes a step: what to do, to which
// side, and where and how to change a message. Whatever is delivered must have been sent, arrive once, and be
// in order if reliable.
func FuzzHandshakesAndSealedMessages(f *testing.F) {
	const deliver, say, alter, cut, move, replay, invent, actions = 0, 1, 2, 3, 4, 5, 6, 7
	handshake := []byte{deliver, 0, 0, 0, deliver, 1, 0, 0, deliver, 0, 0, 0}
	for action := range byte(actions) {
		for steps := range 4 {
			for to := range byte(2) {
				speak := []byte{say, to, byte(steps), 0}
				f.Add(slices.Concat(handshake[:4*steps], speak, []byte{action, to, 1, 1}, speak, []byte{deliver, to, 0, 0, replay, to, 2, to}), make([]byte, 96))
			}
		}
	}
	f.Fuzz(func(t *testing.T, script, invented []byte) {
		server, client := begin(t, new(newKey(t, 1).Public()))
		sides := [2]side{server, client}
		// Both are indexed by the receiving side.
		var flying, seen [2][]transport.Event
		var said [2][transport.Channels]int
		for script = script[:min(len(script), 400)]; len(script) >= 4; script = script[4:] {
			action := script[0] % actions
			to := script[1] % 2
			where := int(script[2])
			how := script[3]
			channel := transport.Channel(where % transport.Channels)
			from := sides[1-to]
			if action == say && len(from.Peers()) > 0 {
				from.Send(peer, channel, append(transporttest.Message(said[to][channel], 8), to, byte(channel)))
				said[to][channel]++
			}
			flying[to] = append(flying[to], from.sent()...)
			event := transport.Event{Kind: transport.Received, Peer: peer, Channel: channel, Data: invented}
			switch {
			case action == invent:
			case action == replay && len(seen[how%2]) > 0:
				event = seen[how%2][where%len(seen[how%2])]
			case action != say && len(flying[to]) > 0:
				event = flying[to][0]
				seen[to] = append(seen[to], flying[to][0])
				flying[to] = flying[to][1:]
				event.Data = bytes.Clone(event.Data)
				switch action {
				case alter:
					event.Data[where%len(event.Data)] ^= how
				case cut:
					event.Data = event.Data[:where%len(event.Data)]
				case move:
					event.Channel = channel
				}
			default:
				continue
			}
			sides[to].give(event)
		}
		for to, s := range sides {
			for channel := range transport.Channel(transport.Channels) {
				got := map[int]bool{}
				for i, message := range s.Messages(channel) {
					number := transporttest.Number(message)
					genuine := number < said[to][channel] && bytes.Equal(message, append(transporttest.Message(number, 8), byte(to), byte(channel)))
					if !genuine || got[number] || channel != transport.Unreliable && number != i {
						t.Fatalf("side %d got %x on channel %d", to, s.Messages(channel), channel)
					}
					got[number] = true
				}
			}
		}
		if len(server.Peers()) > len(client.Peers()) {
			t.Fatal("the server took a handshake that the client never finished")
		}
	})
}
