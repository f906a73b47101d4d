// Package wire turns messages into FlatBuffers and back. It is the one place that reads a raw buffer from the
// network: whatever it returns has been checked against its limits and copied. It knows no session.
//
// Its API is not stable: only other parts of Salient should import it.
package wire

import (
	"errors"
	"fmt"
	"math"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// Protocol is the version of the messages.
const Protocol = uint16(schema.ProtocolVersionCurrent)

// A Message is a pointer to one of this package's message types. Each is described in
// schema/messages.fbs.
type Message interface {
	header() (schema.Kind, transport.Channel)
	read(body []byte) error
}

// A tableMessage is sent as a FlatBuffer with a table at its root. Most messages are.
type tableMessage interface {
	build(e *Encoder) flatbuffers.UOffsetT
}

// A structMessage is sent as a FlatBuffers struct, followed by bytes of its own.
type structMessage interface {
	appendTo(out []byte, e *Encoder) []byte
}

// An Encoder reuses its memory from one message to the next. The zero value is ready.
type Encoder struct {
	builder *flatbuffers.Builder
	bits    bitio.Writer
	offsets []flatbuffers.UOffsetT
	out     []byte
}

// Encode returns a message's channel and bytes, which are valid until the next call.
func (e *Encoder) Encode(m Message) (transport.Channel, []byte) {
	kind, channel := m.header()
	e.out = append(e.out[:0], byte(kind))
	switch m := m.(type) {
	case structMessage:
		e.out = m.appendTo(e.out, e)
	case tableMessage:
		e.out = append(e.out, e.table(m)...)
	}
	return channel, e.out
}

func (e *Encoder) table(m tableMessage) []byte {
	if e.builder == nil {
		e.builder = flatbuffers.NewBuilder(transport.MaxDatagram)
	}
	e.builder.Reset()
	e.builder.Finish(m.build(e))
	return e.builder.FinishedBytes()
}

// appendStruct appends a struct of zeros, and returns it with its offset, for a generated Init method.
func appendStruct(out []byte, size int) ([]byte, flatbuffers.UOffsetT) {
	return append(out, make([]byte, size)...), flatbuffers.UOffsetT(len(out))
}

// Send encodes and sends a message, and returns its size.
func (e *Encoder) Send(via transport.Sender, to transport.Peer, m Message) int {
	channel, data := e.Encode(m)
	via.Send(to, channel, data)
	return len(data)
}

// A Decoder reads the messages of one direction: from a client, or from a server.
type Decoder struct {
	byKind *[math.MaxUint8 + 1]Message
}

// FromClient returns the decoder that a server needs.
func FromClient() Decoder {
	return newDecoder(&Hello{}, &Ready{}, &Loadout{}, &Heartbeat{}, &Inputs{}, &StreamRequest{}, &Note{}, &Proof{}, &Response{},
		&TeamRequest{}, &SpawnRequest{})
}

// FromServer returns the decoder that a client needs.
func FromServer() Decoder {
	return newDecoder(&Goodbye{}, &Welcome{}, &Heartbeat{}, &Snapshot{}, &Relay{}, &Events{}, &StreamFragment{}, &StreamWait{},
		&Notes{}, &Scores{}, &Offers{}, &Audit{}, &Challenge{}, &KillCam{}, &Voice{}, &QueuePlace{})
}

func newDecoder(messages ...Message) Decoder {
	d := Decoder{new([math.MaxUint8 + 1]Message)}
	for _, m := range messages {
		kind, _ := m.header()
		d.byKind[kind] = m
	}
	return d
}

var (
	errEmpty    = errors.New("an empty message")
	errCutShort = errors.New("the message is cut short")
)

// Decode returns a message that is valid until the next call.
func (d Decoder) Decode(channel transport.Channel, data []byte) (Message, error) {
	if len(data) == 0 {
		return nil, errEmpty
	}
	kind := schema.Kind(data[0])
	m := d.byKind[kind]
	if m == nil {
		return nil, fmt.Errorf("%v is not a message that the other side may send", kind)
	}
	if _, expected := m.header(); channel != expected {
		return nil, fmt.Errorf("%v came on channel %d, not %d", kind, channel, expected)
	}
	if err := guardedRead(m, data[1:]); err != nil {
		return nil, fmt.Errorf("%v: %w", kind, err)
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
