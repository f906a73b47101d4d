// Package voicetest has a client of a voice relay that a test can make say anything, and that keeps every message which
// it is sent. Only tests may import it.
package voicetest

import (
	"bytes"
	"io"
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/netcode/voiceconn"
	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/voice"
)

// Packet returns an Opus packet of 20 ms and 50 bytes that starts with a text, by which a test can find it.
func Packet(text string) []byte {
	const widebandSpeech = 0x48
	packet := make([]byte, 50)
	packet[0] = widebandSpeech
	copy(packet[1:], text)
	return packet
}

// A Tap is a connection to a relay that filters nothing.
type Tap struct {
	*voiceconn.Conn
	// Messages has all that the relay has sent, decrypted.
	Messages [][]byte
	// Refusal is nil unless the relay gave one. Ended is zero while the connection lasts.
	Refusal   *voicewire.Refusal
	Ended     transport.Cause
	Handshake *transport.Handshake
	// First, if set, is sent on connecting.
	First voicewire.Message

	decoder voicewire.Decoder
}

// Dial returns a tap that says nothing by itself.
func Dial(t testing.TB, socket transport.Socket, relay netip.AddrPort, random io.Reader) *Tap {
	t.Helper()
	link, err := voiceconn.Dial(socket, relay, nil, random)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { link.Close() })
	return &Tap{Conn: link, decoder: voicewire.FromRelay()}
}

// Join returns a tap that takes a grant's seat.
func Join(t testing.TB, socket transport.Socket, grant voice.Grant, random io.Reader) *Tap {
	t.Helper()
	tap := Dial(t, socket, grant.Relay, random)
	tap.First = &voicewire.Join{Version: voicewire.Version, Room: grant.Room, Seat: grant.Seat, Token: grant.Token}
	return tap
}

// Step reads the socket, and sends what is queued.
func (t *Tap) Step(now time.Duration) {
	for _, event := range t.Poll(now) {
		switch event.Kind {
		case transport.Connected:
			t.Handshake = event.Handshake
			if t.First != nil {
				t.Post(t.First)
			}
		case transport.Received:
			t.Messages = append(t.Messages, bytes.Clone(event.Data))
			message, _ := t.decoder.Decode(event.Channel, event.Data)
			if refusal, ok := message.(*voicewire.Refusal); ok {
				t.Refusal = new(*refusal)
			}
		default:
			t.Ended = event.Cause
		}
	}
	t.Flush(now)
}

// Say queues a frame with any packet.
func (t *Tap) Say(channel uint8, seq uint16, opus []byte) {
	t.Post(&voicewire.Speech{Frame: voicewire.Frame{Channel: channel, Seq: seq, Opus: opus}})
}

// Count returns how often a text occurs in the messages, wherever in them it is.
func (t *Tap) Count(text string) (count int) {
	for _, message := range t.Messages {
		count += bytes.Count(message, []byte(text))
	}
	return count
}
