// Package voicewire turns a voice relay's messages into FlatBuffers and back. Whatever it returns has been checked
// against its limits and copied. It knows no relay and no client, and decodes no sound.
//
// Its API is not stable: only other parts of Salient should import it.
package voicewire

import (
	"errors"
	"fmt"
	"math"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/schema/voiceschema"
)

// Version is that of the messages.
const Version = uint16(voiceschema.VersionCurrent)

// PortOffset is added to the game's port for the built-in relay's. Hosts run servers on consecutive ports, so it is far
// from the next one.
const PortOffset = 1000

// The limits that a relay, its game servers and their clients share.
const (
	// FrameInterval is how much sound a frame holds.
	FrameInterval = 20 * time.Millisecond
	// MaxFrameBytes limits the Opus packet of one frame.
	MaxFrameBytes = 100
	// MaxSpeakers is how many a listener hears at once.
	MaxSpeakers = 3
	// MaxKbps is the most that a listener is sent, with IPv6 headers and the transport's own pings and acks.
	MaxKbps = 125
	// MaxChannels is how many channels a room has.
	MaxChannels = wire.MaxVoiceChannels
	// MaxSeats is how many clients a room has.
	MaxSeats = sim.MaxPlayers
)

// A Message is a pointer to one of this package's message types. Each is described in schema/voiceschema/voice.fbs.
type Message interface {
	header() (voiceschema.Kind, transport.Channel)
	build(e *Encoder) flatbuffers.UOffsetT
	read(body []byte) error
}

// An Encoder reuses its memory from one message to the next. The zero value is ready.
type Encoder struct {
	builder *flatbuffers.Builder
	offsets []flatbuffers.UOffsetT
	out     []byte
}

// Encode returns a message's channel and bytes, which are valid until the next call.
func (e *Encoder) Encode(m Message) (transport.Channel, []byte) {
	if e.builder == nil {
		e.builder = flatbuffers.NewBuilder(transport.MaxDatagram)
	}
	e.builder.Reset()
	e.builder.Finish(m.build(e))
	kind, channel := m.header()
	e.out = append(append(e.out[:0], byte(kind)), e.builder.FinishedBytes()...)
	return channel, e.out
}

// Send encodes and sends a message.
func (e *Encoder) Send(via transport.Sender, to transport.Peer, m Message) {
	channel, data := e.Encode(m)
	via.Send(to, channel, data)
}

// A Decoder reads the messages of one direction: to a relay, or from one.
type Decoder struct {
	byKind *[math.MaxUint8 + 1]Message
}

// ToRelay returns the decoder that a relay needs.
func ToRelay() Decoder {
	return newDecoder(&Join{}, &Preferences{}, &Speech{}, &Register{}, &Routes{})
}

// FromRelay returns the decoder that a client or a game server needs.
func FromRelay() Decoder {
	return newDecoder(&Refusal{}, &Joined{}, &Bundle{}, &Registered{}, &Usage{})
}

func newDecoder(messages ...Message) Decoder {
	d := Decoder{new([math.MaxUint8 + 1]Message)}
	for _, m := range messages {
		kind, _ := m.header()
		d.byKind[kind] = m
	}
	return d
}

var errUnexpected = errors.New("not a message that the other side may send on that channel")

// Decode returns a message that is valid until the next call.
func (d Decoder) Decode(channel transport.Channel, data []byte) (Message, error) {
	if len(data) == 0 || d.byKind[data[0]] == nil {
		return nil, errUnexpected
	}
	m := d.byKind[data[0]]
	kind, expected := m.header()
	if channel != expected && kind != voiceschema.KindRoutes { // routes travel both ways
		return nil, errUnexpected
	}
	if err := guardedRead(m, data[1:]); err != nil {
		return nil, err
	}
	return m, nil
}

func guardedRead(m Message, body []byte) (err error) {
	defer schema.Guard(&err)
	return m.read(body)
}

func checkLimit(what string, count, limit int) error {
	if count > limit {
		return fmt.Errorf("%d %s; the limit is %d", count, what, limit)
	}
	return nil
}

// readArray fills an array from a vector that must have its length.
func readArray(to, vector []byte, what string) error {
	if len(vector) != len(to) {
		return fmt.Errorf("%s has %d bytes, and must have %d", what, len(vector), len(to))
	}
	copy(to, vector)
	return nil
}
