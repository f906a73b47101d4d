package wire

import (
	"errors"
	"math"
	"math/bits"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// MaxInputs is how many inputs one message holds.
const MaxInputs = 1 << countBits

const (
	countBits = 4
	ageBits   = 6
	spanBits  = 4
	slotBits  = 3
	// The Golomb orders of one tick's turn suit a hand on a mouse.
	yawOrder   = 6
	pitchOrder = 4

	ackBias = 1 << 15
)

var buttonBits = bits.Len16(uint16(sim.AllButtons))

// Inputs holds the inputs of consecutive ticks. Seeds are never sent, and sights only with Fire.
type Inputs struct {
	// Tick is that of the last input.
	Tick   sim.Tick
	Inputs []sim.Input
	// Ack is the newest snapshot that the client has decoded, if HasAck.
	Ack    sim.Tick
	HasAck bool
}

func (*Inputs) header() (schema.Kind, transport.Channel) {
	return schema.KindInputs, transport.Unreliable
}

func (m *Inputs) build(e *Encoder) flatbuffers.UOffsetT {
	e.bits.Reset()
	e.bits.Bits(uint32(len(m.Inputs)-1), countBits)
	var previous sim.Input
	for i, in := range m.Inputs {
		writeInput(&e.bits, previous, in, i == 0)
		previous = in
	}
	ack := m.Tick.Since(m.Ack) + ackBias
	if !m.HasAck || ack < 0 || ack > math.MaxUint16 {
		ack = 0
	}
	b := e.builder
	packed := b.CreateByteVector(e.bits.Bytes())
	schema.InputsStart(b)
	schema.InputsAddStamp(b, schema.CreateInputStamp(b, uint32(m.Tick), uint16(ack)))
	schema.InputsAddInputs(b, packed)
	return schema.InputsEnd(b)
}

var errNoStamp = errors.New("no stamp")

func (m *Inputs) read(body []byte) error {
	var t schema.Inputs
	var stamp schema.InputStamp
	t.Init(schema.Root(body))
	if t.Stamp(&stamp) == nil {
		return errNoStamp
	}
	*m = Inputs{Tick: sim.Tick(stamp.Tick()), Inputs: m.Inputs[:0]}
	if ack := int(stamp.Ack()); ack != 0 {
		m.Ack, m.HasAck = m.Tick.Add(ackBias-ack), true
	}
	r := bitio.NewReader(t.InputsBytes())
	var in sim.Input
	for i := range r.Bits(countBits) + 1 {
		readInput(&r, &in, i == 0)
		m.Inputs = append(m.Inputs, in)
	}
	return r.Finish()
}

func writeInput(w *bitio.Writer, previous, in sim.Input, first bool) {
	if w.Bool(in.Buttons != previous.Buttons || in.Slot != previous.Slot) {
		w.Bits(uint32(in.Buttons), buttonBits)
		w.Bits(uint32(in.Slot), slotBits)
	}
	if w.Bool(in.Right != previous.Right || in.Forward != previous.Forward) {
		w.Bits(uint32(in.Right), 8)
		w.Bits(uint32(in.Forward), 8)
	}
	if first {
		w.Bits(uint32(in.Yaw), 16)
		w.Bits(uint32(in.Pitch), 16)
	} else {
		w.Int((in.Yaw - previous.Yaw).Signed(), yawOrder)
		w.Int((in.Pitch - previous.Pitch).Signed(), pitchOrder)
	}
	if in.Buttons&sim.Fire != 0 {
		sight := in.Sight.Clamped()
		w.Bits(uint32(sight.Age), ageBits)
		w.Bits(uint32(sight.Span), spanBits)
		w.Bits(uint32(sight.Blend), 8)
	}
}

// readInput changes in, which starts as the previous input.
func readInput(r *bitio.Reader, in *sim.Input, first bool) {
	if r.Bool() {
		in.Buttons, in.Slot = sim.Buttons(r.Bits(buttonBits)), uint8(r.Bits(slotBits))
	}
	if r.Bool() {
		in.Right, in.Forward = int8(r.Bits(8)), int8(r.Bits(8))
	}
	if first {
		in.Yaw, in.Pitch = geom.Angle(r.Bits(16)), geom.Angle(r.Bits(16))
	} else {
		in.Yaw += geom.Angle(r.Int(yawOrder))
		in.Pitch += geom.Angle(r.Int(pitchOrder))
	}
	in.Sight = sim.Sight{}
	if in.Buttons&sim.Fire != 0 {
		in.Sight = sim.Sight{Age: uint8(r.Bits(ageBits)), Span: uint8(r.Bits(spanBits)), Blend: uint8(r.Bits(8))}
	}
}
